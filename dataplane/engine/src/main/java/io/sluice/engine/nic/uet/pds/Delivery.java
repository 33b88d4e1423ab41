package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.codec.uet.SesStandardRequest;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.control.Feedback;
import io.sluice.engine.counter.Counters;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.adapter.Adapter;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.adapter.Outbox;
import io.sluice.engine.nic.adapter.Receiver;
import io.sluice.engine.nic.tss.TssConfig;
import io.sluice.engine.nic.tss.TssEndpoint;
import io.sluice.engine.nic.uet.RcccConfig;
import io.sluice.engine.nic.uet.Timing;
import io.sluice.engine.nic.uet.UetConfig;
import io.sluice.engine.nic.uet.UetCounter;
import io.sluice.engine.nic.verbs.Service;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A NIC's packet delivery sublayer: what its parts share, and its doors for the SES and for frames. */
public final class Delivery {
    /** Bounds the answers that wait for the port. */
    private static final int OUTBOX_FRAMES = 16_384;

    private static final int STRANGER_FRAMES = 1024;

    final Adapter adapter;
    final UetConfig config;
    final Timing timing;
    final Counters<UetCounter> counters;
    final Semantics semantics;
    final Wire wire;
    final @Nullable TssEndpoint tss;
    final Signals signals;
    final Views in = new Views();
    final Views out = new Views();
    final Response response = new Response();
    final Feedback feedback = new Feedback();
    final Answers answers;
    final Pdcs pdcs;
    final Contexts contexts;
    final HeldFrames held;
    final @Nullable Grants grants;
    final int dataClass;
    final int controlClass;

    private final Outbox outbox;
    private @Nullable Outbox strangers;
    private final Dispatcher dispatcher;
    private @Nullable Connectionless connectionless;

    public Delivery(Adapter adapter, Counters<UetCounter> counters, Semantics semantics) {
        this.adapter = adapter;
        this.counters = counters;
        this.semantics = semantics;
        config = adapter.config().uet();
        timing = config.timing().scaledTo(adapter.config().baseRttPs());
        dataClass = TrafficClass.of(config.dscps().data(), TrafficClass.ECT_0);
        controlClass = TrafficClass.of(config.dscps().control(), TrafficClass.NOT_ECT);
        TssConfig secure = config.tss();
        if (secure != null && adapter.config().headersOnly()) {
            throw new IllegalArgumentException("TSS needs whole frames, and this NIC stores only headers");
        }
        tss = secure == null ? null : new TssEndpoint(secure);
        wire = new Wire(adapter, tss);
        signals = new Signals(adapter);
        outbox = adapter.outbox(adapter.priorityOf(controlClass, true), OUTBOX_FRAMES);
        answers = new Answers(this);
        pdcs = new Pdcs(this);
        contexts = new Contexts(this);
        held = new HeldFrames(this);
        RcccConfig credit = config.credit();
        grants = credit == null ? null : new Grants(this, credit);
        dispatcher = new Dispatcher(this);
    }

    /** Sends a message to the peer that its ends name. Nothing is called back before this returns. */
    public void submit(Message message, Service service, int jobId) {
        message.reset();
        message.service = service;
        message.jobId = jobId;
        if (service == Service.RUD || service == Service.ROD) {
            pdcs.submit(message);
        } else {
            connectionless().submit(message);
        }
    }

    /** Takes back a message that has been delivered. */
    public void release(Message message) {
        Pdc pdc = message.pdc;
        if (pdc != null) {
            message.pdc = null;
            pdc.backlog.release(message);
            pdc.onActivity();
        }
    }

    /** A few words on what a message that has not been released waits for. */
    public String waitingFor(Message message) {
        Pdc pdc = message.pdc;
        if (pdc != null) {
            return pdc.outbound.waitingFor(adapter.nowPs());
        }
        if (message.service == Service.RUD || message.service == Service.ROD) {
            return "a free PDC";
        }
        return message.unanswered > 0 ? "a RUDI response" : "its turn at the port";
    }

    /** Takes a frame, as {@link Receiver} does. */
    public void receive(long nowPs, Frame frame) {
        dispatcher.receive(nowPs, frame);
    }

    /** Adds the counters of TSS, if it is on. */
    public void report(Map<String, Long> named) {
        if (tss != null) {
            tss.report(named);
        }
    }

    public int heldFrames() {
        return held.count();
    }

    public void stop() {
        pdcs.dropFrames();
    }

    Connectionless connectionless() {
        if (connectionless == null) {
            connectionless = new Connectionless(this);
        }
        return connectionless;
    }

    /** Sends the ACK that is being built, with any telemetry that its request gathered. */
    void sendAck(Packet request) {
        Frame frame = wire.finish();
        if (frame != null) {
            route(outbox, signals.echo(request, frame));
        }
    }

    /** Finishes the frame that is being built, and sends it ahead of data. */
    void sendUrgent() {
        sendBy(outbox);
    }

    void sendBy(Outbox queue) {
        Frame frame = wire.finish();
        if (frame != null) {
            route(queue, frame);
        }
    }

    /** Answers to an address that is still being asked for queue apart, or one false source would hold up all others. */
    private void route(Outbox usual, Frame frame) {
        if (!adapter.isAskingFor(wire.ends().high(), wire.ends().low())) {
            usual.send(frame);
            return;
        }
        if (strangers == null) {
            strangers = adapter.outbox(adapter.priorityOf(controlClass, true), STRANGER_FRAMES);
        }
        strangers.send(frame);
    }

    /** The nominal size of a standard request with this payload. */
    int nominalBytes(int payloadBytes) {
        return Packet.NOMINAL_EXTRA
                + Udp.LENGTH
                + (grants == null ? PdsRequest.LENGTH : PdsRequest.CC_LENGTH)
                + SesStandardRequest.LENGTH
                + payloadBytes
                + wire.overheadBytes();
    }

    Connection line(String name, int mtu) {
        NicConfig nic = adapter.config();
        return new Connection(
                name, nic.port().nominalRateBps(), nominalBytes(mtu), nic.baseRttPs(), config.credit() != null);
    }

    void count(UetCounter counter) {
        counters.increment(counter);
    }
}
