package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.path.Csig;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsAck;
import io.sluice.codec.uet.PdsControl;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.Loss;
import io.sluice.congestion.rccc.RcccSender;
import io.sluice.congestion.spray.PathChooser;
import io.sluice.congestion.time.Pacer;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.adapter.Sender;
import io.sluice.engine.nic.uet.Timing;
import io.sluice.engine.nic.uet.UetCounter;
import io.sluice.engine.table.Chain;
import io.sluice.engine.timer.Timer;
import org.jspecify.annotations.Nullable;

/** A congestion context. Its PDCs take turns, as far as its window, its rate and its credit allow, and it picks their paths. */
final class Context extends Sender {
    private static final CongestionControl UNUSED = new CongestionControl() {};

    final Chain<Pdc> pdcs = new Chain<>();

    private final Delivery pds;
    private final Timer timer;
    private final Pacer pacer = new Pacer(1);
    private CongestionControl control = UNUSED;
    private PathChooser paths = _ -> 0;
    private int id;
    private int packetBytes;
    private long lineRateBps;
    private long inFlightBytes;
    private boolean admitsOne;

    private @Nullable RcccSender credit;
    private int granted;
    private int toldTarget;
    private long toldAtPs;
    private int creditRequests;

    Context(Delivery pds) {
        super(false);
        this.pds = pds;
        priority(pds.adapter.priorityOf(pds.dataClass, true));
        timer = pds.adapter.timers().create(_ -> wake());
    }

    void open(Connection line, int cccId) {
        id = cccId;
        packetBytes = line.packetBytes();
        lineRateBps = line.lineRateBps();
        control = pds.config.congestion().create(line);
        paths = pds.config.spraying().create(pds.adapter.random());
        credit = line.credited() ? new RcccSender(line) : null;
        admitsOne = false;
        granted = 0;
        creditRequests = 0;
        pacer.reset(lineRateBps);
    }

    void close() {
        timer.cancel();
        control = UNUSED;
    }

    /** Asks for a turn, if there is anything to send. */
    void wake() {
        for (Pdc pdc = pdcs.first(); pdc != null; pdc = pdc.behind()) {
            if (pdc.outbound.hasBacklog()) {
                pds.adapter.wake(this);
                return;
            }
        }
    }

    void wakeAt(long duePs) {
        timer.setNoLaterThan(duePs);
    }

    @Override
    protected @Nullable Frame poll(long nowPs) {
        Pdc pdc = pdcs.first();
        while (pdc != null && !pdc.outbound.isReady(nowPs)) {
            pdc = pdc.behind();
        }
        if (pdc == null || !hasConsent(nowPs, pdc)) {
            return null;
        }
        if (pdc.behind() != null) {
            pdcs.remove(pdc);
            pdcs.add(pdc);
        }
        return pdc.outbound.send(nowPs, this);
    }

    int nextEntropy(long nowPs) {
        return paths.next(nowPs) & 0xFFFF;
    }

    /** Lets the next packet exceed the window, which may be full of lost ones that only its answer can reveal. */
    void admitOne() {
        admitsOne = true;
    }

    void onSent(long nowPs, int bytes) {
        admitsOne = false;
        inFlightBytes += bytes;
        control.onSent(nowPs, bytes);
        long rateBps = control.rateBps(nowPs);
        if (rateBps < lineRateBps) {
            pacer.rate(Math.max(1, rateBps));
            pacer.send(nowPs, bytes + pds.signals.overheadBytes());
        }
        if (credit != null) {
            credit.onSent(bytes);
        }
    }

    /** A packet is no longer in flight, whether it has arrived or not. */
    void onLanded(int bytes) {
        inFlightBytes -= bytes;
    }

    /** Whether the packet just sent may be the last for a while, so that it should be acknowledged. */
    boolean isRunningOut() {
        long window = control.windowBytes();
        return inFlightBytes + packetBytes > window
                || window < pds.config.acks().bytes()
                || (credit != null && !credit.maySend());
    }

    void askForCredit(PdsRequest request) {
        if (credit != null) {
            request.cccId(id).creditTarget(tell(target(credit)));
        }
    }

    /**
     * Passes on an ACK.
     *
     * @param rttPs 0 if it is in doubt
     * @param showsPath whether it answers a sprayed packet
     */
    void onAck(long nowPs, Packet packet, PdsAck ack, long bytes, long rttPs, boolean showsPath) {

        boolean isCredit = packet.type == Pds.ACK_CC && ack.ccType() == PdsAck.CC_CREDIT;
        boolean reflects = packet.type == Pds.ACK_CCX && ack.ccType() == pds.config.csigAckType();
        boolean isNscc = reflects || (packet.type == Pds.ACK_CC && ack.ccType() == PdsAck.CC_NSCC);
        long delayPs = isNscc ? ack.serviceTime() * Acknowledger.SERVICE_UNIT_PS : 0;
        if (bytes > 0 || rttPs > 0) {
            Feedback feedback = pds.feedback.reset(bytes, inFlightBytes, Math.max(0, rttPs - delayPs), ack.marked());
            if (isNscc) {
                feedback.receiver(delayPs, ack.windowPenalty(), ack.restoreWindow());
            }
            pds.signals.read(packet, reflects ? ack.ccxStateLow() : Csig.NONE, feedback.path());
            control.onAck(nowPs, feedback);
        }
        if (showsPath) {
            paths.onOutcome(
                    nowPs, packet.entropy, ack.marked() ? PathChooser.Outcome.MARKED : PathChooser.Outcome.CLEAN);
        }
        if (isCredit) {
            onCredit(ack.credit());
        } else if (credit != null) {
            credit.onFeedback();
        }
    }

    void onRoundTrip(long nowPs, long rttPs) {
        control.onRoundTrip(nowPs, rttPs);
    }

    void onLoss(long nowPs, Loss how, int bytes, int entropy) {
        control.onLoss(nowPs, how, bytes, inFlightBytes);
        if (how == Loss.TIMEOUT || how == Loss.GAP) {
            paths.onOutcome(
                    nowPs, entropy, how == Loss.GAP ? PathChooser.Outcome.NACKED : PathChooser.Outcome.TIMED_OUT);
        }
    }

    /** A trim at the last hop says nothing of the path, but its mark does. */
    void onTrimmed(long nowPs, int entropy, boolean lastHop, boolean marked) {
        PathChooser.Outcome byMark = marked ? PathChooser.Outcome.MARKED : PathChooser.Outcome.CLEAN;
        paths.onOutcome(nowPs, entropy, lastHop ? byMark : PathChooser.Outcome.NACKED);
        if (credit != null) {
            credit.onFeedback();
        }
    }

    void onCredit(int total) {
        if (credit != null) {
            credit.onCredit(total);
            granted = (total - granted) << Byte.SIZE > 0 ? total : granted;
            creditRequests = 0;
            toldAtPs = pds.adapter.nowPs();
            wake();
        }
    }

    String waitingFor(long nowPs) {
        if (credit != null && !credit.maySend()) {
            return "credit";
        }
        if (isWindowFull()) {
            return "its window of " + control.windowBytes() + " bytes";
        }
        return pacer.isFree(nowPs) ? "its turn at the port" : "its rate";
    }

    private boolean isWindowFull() {
        return inFlightBytes > 0 && inFlightBytes + packetBytes > control.windowBytes() && !admitsOne;
    }

    private boolean hasConsent(long nowPs, Pdc pdc) {
        if (isWindowFull()) {
            return false;
        }
        if (!pacer.isFree(nowPs)) {
            wakeAt(pacer.freeAtPs());
            return false;
        }
        if (credit != null && !credit.maySend()) {
            requestCredit(nowPs, pdc, credit);
            return false;
        }
        return true;
    }

    /** Asks at once if the receiver has granted all that it knows of, and otherwise after a silence. */
    private void requestCredit(long nowPs, Pdc pdc, RcccSender account) {
        int target = target(account);
        boolean isNews = creditRequests == 0 && inFlightBytes == 0 && !isOwed() && target != toldTarget;
        if (isNews || !Picos.isPending(creditDuePs(), nowPs)) {
            creditRequests++;
            pds.count(UetCounter.TX_CREDIT_REQUESTS);
            pds.answers.control(pdc, PdsControl.CREDIT_REQUEST, 0, id << 24 | tell(target), 0);
        }
        wakeAt(creditDuePs());
    }

    /** Whether the last target told is beyond what has been granted. */
    private boolean isOwed() {
        return (toldTarget - granted) << Byte.SIZE > 0;
    }

    private long creditDuePs() {
        return toldAtPs + Timing.backOff(pds.timing.timeoutPs(), creditRequests);
    }

    private int tell(int target) {
        toldTarget = target;
        toldAtPs = pds.adapter.nowPs();
        return target;
    }

    private int target(RcccSender account) {
        long backlogBytes = 0;
        for (Pdc pdc = pdcs.first(); pdc != null; pdc = pdc.behind()) {
            backlogBytes += pdc.outbound.backlogBytes();
        }
        return account.target(backlogBytes, control.windowBytes(), 1);
    }
}
