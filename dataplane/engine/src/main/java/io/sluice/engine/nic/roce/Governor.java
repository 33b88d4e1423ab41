package io.sluice.engine.nic.roce;

import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Icrc;
import io.sluice.codec.roce.Opcode;
import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.control.Controls;
import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.Loss;
import io.sluice.congestion.time.Pacer;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.path.Paths;
import java.util.Arrays;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * Holds one connection to the rate and the window of its congestion control, and tells that what becomes of each packet.
 *
 * <p>READ responses are never acknowledged, so the responder's control can slow them only if it goes by CNPs. One that goes
 * by acknowledgements governs them at the requester: it asks for a few at a time, and counts them as its own packets.
 */
final class Governor {
    private static final byte IN_FLIGHT = 1;
    private static final byte DELIVERED = 2;
    private static final byte RESENT = 4;

    private final CongestionControl control;
    private final Feedback feedback;
    private final Paths paths;
    private final long lineRateBps;
    private final int packetBytes;
    private final int mtu;
    private final boolean goesByAcks;
    private long freeAtPs;

    // For each outstanding sequence number, at its low bits.
    private long[] sentAtPs = {};
    private int[] sizes = {};
    private byte[] states = {};

    private long inFlightBytes;

    // Of the response that is being acted on.
    private long deliveredBytes;
    private long rttPs;
    private boolean marked;

    private Governor(Context context, Connection connection, int mtu) {
        this.mtu = mtu;
        control = context.config.congestion().create(connection);
        feedback = context.feedback;
        paths = context.adapter.paths();
        lineRateBps = connection.lineRateBps();
        packetBytes = connection.packetBytes();
        goesByAcks = context.acksEveryPacket || control.windowBytes() != CongestionControl.UNLIMITED;
        freeAtPs = context.adapter.nowPs();
    }

    /** Null if the connection has no congestion control, as one without acknowledgements has none that needs them. */
    static @Nullable Governor of(Context context, ConnectedPair pair, Peer peer) {
        boolean hasAcks = pair.config.service().isReliable();
        if (context.config.congestion().equals(Controls.NONE) || (context.acksEveryPacket && !hasAcks)) {
            return null;
        }
        NicConfig nic = context.adapter.config();
        String name =
                "%s qp 0x%x".formatted(context.adapter.sourceFor(pair.route.high(), pair.route.low()), pair.number());
        int packetBytes = pair.route.length() + Bth.LENGTH + peer.mtu() + Icrc.LENGTH + context.pathBytes();
        Governor governor = new Governor(
                context, new Connection(name, nic.port().nominalRateBps(), packetBytes, nic.baseRttPs()), peer.mtu());
        return governor.goesByAcks && !hasAcks ? null : governor;
    }

    boolean goesByAcks() {
        return goesByAcks;
    }

    /** When the pacing lets the next packet go. */
    long freeAtPs() {
        return freeAtPs;
    }

    /** Whether the window has no room for another full packet. */
    boolean isFull() {
        return inFlightBytes > 0 && inFlightBytes > control.windowBytes() - packetBytes;
    }

    void onCnp(long nowPs) {
        control.onCnp(nowPs);
    }

    /** Counts a packet against the rate. */
    void pace(long nowPs, int bytes) {
        control.onSent(nowPs, bytes);
        long rateBps = control.rateBps(nowPs);
        long fromPs = Picos.isPending(freeAtPs, nowPs) ? freeAtPs : nowPs;
        // At the line's rate the port does the spacing.
        freeAtPs = rateBps >= lineRateBps
                ? nowPs
                : fromPs + Math.min(Picos.SECOND, Pacer.durationPs(PortPlan.wireBytes(bytes), Math.max(1, rateBps)));
    }

    /** Makes room to follow the sequence numbers from {@code oldest} up to {@code end}. */
    void reserve(long oldest, long end) {
        int before = states.length;
        if (end - oldest > before) {
            int capacity = BitUtil.findNextPositivePowerOfTwo((int) (end - oldest));
            sentAtPs = Arrays.copyOf(sentAtPs, capacity);
            sizes = Arrays.copyOf(sizes, capacity);
            states = Arrays.copyOf(states, capacity);
            for (long sequence = oldest; sequence < oldest + before; sequence++) {
                int from = (int) sequence & (before - 1);
                sentAtPs[slot(sequence)] = sentAtPs[from];
                sizes[slot(sequence)] = sizes[from];
                states[slot(sequence)] = states[from];
            }
        }
    }

    /** Counts a request, which takes these sequence numbers, against the rate and the window. */
    void onRequest(long nowPs, Work work, long from, long end, int requestBytes, boolean again) {
        boolean countsResponses = goesByAcks && work.request.operation() == Operation.READ;
        for (long sequence = from; sequence < end; sequence++) {
            int bytes = sequence == from ? requestBytes : 0;
            if (countsResponses) {
                long left = work.request.length() - (sequence - work.first) * mtu;
                bytes = packetBytes - (int) Math.max(0, mtu - left);
            }
            onSent(nowPs, sequence, bytes, again, (int) (sequence - from));
        }
    }

    /** The time on the wire of the READ responses that one is {@code behind} is no part of its round trip. */
    private void onSent(long nowPs, long sequence, int bytes, boolean again, int behind) {
        int slot = slot(sequence);
        if (bytes > 0) {
            pace(nowPs, bytes);
        }
        if (again && (states[slot] & (IN_FLIGHT | DELIVERED)) != 0) {
            states[slot] = (byte) (states[slot] | RESENT);
            return;
        }
        sentAtPs[slot] =
                behind == 0 ? nowPs : nowPs + behind * Pacer.durationPs(PortPlan.wireBytes(packetBytes), lineRateBps);
        sizes[slot] = bytes;
        states[slot] = again ? (byte) (IN_FLIGHT | RESENT) : IN_FLIGHT;
        inFlightBytes += bytes;
    }

    /** These have arrived. The control hears of it at the next {@link #report}. */
    void onDelivered(long from, long to) {
        for (long sequence = from; sequence < to; sequence++) {
            int slot = slot(sequence);
            inFlightBytes -= (states[slot] & IN_FLIGHT) == 0 ? 0 : sizes[slot];
            deliveredBytes += (states[slot] & DELIVERED) == 0 ? sizes[slot] : 0;
            states[slot] = (byte) ((states[slot] & RESENT) | DELIVERED);
        }
    }

    /** Starts the feedback of a response to this packet, which is outstanding; or to none, if it is negative. */
    void begin(long nowPs, long sequence, Arrival response) {
        boolean isSure = sequence >= 0 && states[slot(sequence)] == IN_FLIGHT;
        rttPs = isSure ? Math.max(0, nowPs - sentAtPs[slot(sequence)]) : 0;
        boolean isRead = Opcode.hasPayload(response.opcode());
        marked = isRead ? response.isMarked() : response.echoesMark();
    }

    /** Gives the control the feedback that was begun, if anything has been delivered. */
    void report(long nowPs, Frame response) {
        if (deliveredBytes > 0) {
            feedback.reset(deliveredBytes, inFlightBytes, rttPs, marked);
            if (Opcode.hasPayload(Fields.opcode(response))) {
                paths.readCollected(response, feedback.path());
            } else {
                paths.read(response, feedback.path());
            }
            control.onAck(nowPs, feedback);
            deliveredBytes = 0;
        }
    }

    /** Takes these out of the window. The control is told, unless {@code how} is null. */
    void onLost(long nowPs, long from, long to, @Nullable Loss how) {
        long lostBytes = 0;
        for (long sequence = from; sequence < to; sequence++) {
            int slot = slot(sequence);
            lostBytes += (states[slot] & IN_FLIGHT) == 0 ? 0 : sizes[slot];
            states[slot] = (byte) (states[slot] & ~IN_FLIGHT);
        }
        inFlightBytes -= lostBytes;
        if (how != null && lostBytes > 0) {
            control.onLoss(nowPs, how, (int) lostBytes, inFlightBytes);
        }
    }

    private int slot(long sequence) {
        return (int) sequence & (states.length - 1);
    }
}
