package io.sluice.engine.nic.tcp;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.Tcp;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.adapter.Adapter;
import io.sluice.engine.nic.adapter.Sender;
import org.jspecify.annotations.Nullable;

/**
 * One TCP connection (RFC 9293), for short exchanges. It drops segments that come out of order, resends after a fixed
 * timeout that doubles, and probes an idle peer, so that one that has vanished is noticed.
 */
public final class TcpConnection {
    /** The most that it holds in each direction. */
    public static final int BUFFER_BYTES = 16 << 10;

    /** It fails when the peer has been silent for this long. */
    public static final long PATIENCE_PS = 20 * Picos.SECOND;

    private static final long FIRST_TIMEOUT_PS = 200 * Picos.MILLISECOND;
    private static final long LONGEST_TIMEOUT_PS = Picos.SECOND;
    private static final long TIME_WAIT_PS = 4 * Picos.SECOND;
    private static final int DEFAULT_MSS = 536;

    private enum State {
        SYN_SENT,
        SYN_RECEIVED,
        OPEN,
        /** Both FINs are acknowledged, but the last acknowledgement may have to be repeated. */
        TIME_WAIT,
        GONE
    }

    private final TcpStack stack;
    private final Adapter adapter;
    private final Ends ends;
    private final SendWindow outgoing;
    private final ByteQueue incoming = new ByteQueue();
    private final Sender sender = new Sender(false) {
        @Override
        protected @Nullable Frame poll(long nowPs) {
            Segment segment = nextSegment(nowPs);
            return segment == null ? null : segment.toFrame(adapter);
        }
    };

    private State state = State.SYN_SENT;
    private Runnable listener = () -> {};
    private @Nullable TcpFailure failure;
    private int expected;
    private int mss;
    private boolean peerHasClosed;
    private boolean owesAcknowledgement;
    private boolean owesProbe;
    private long heardPs;
    private long timeoutPs = FIRST_TIMEOUT_PS;
    private long deadlinePs;

    /** Opens it, in answer to a SYN if there is one. */
    TcpConnection(TcpStack stack, Adapter adapter, Ends ends, @Nullable Segment syn) {
        this.stack = stack;
        this.adapter = adapter;
        this.ends = ends;
        outgoing = new SendWindow((int) adapter.random().nextLong());
        heardPs = adapter.nowPs();
        deadlinePs = heardPs + timeoutPs;
        if (syn != null) {
            synchronise(syn);
        }
        sender.priority(adapter.priorityOf(0, true));
        adapter.wake(sender);
    }

    public IpAddress localAddress() {
        return ends.local();
    }

    public IpAddress remoteAddress() {
        return ends.remote();
    }

    /** The listener runs after anything that may have changed what the other methods say. It may use the NIC. */
    public void onChange(Runnable action) {
        listener = action;
    }

    /** Whether the handshake is done, and the connection has neither failed nor been closed by both ends. */
    public boolean isOpen() {
        return state == State.OPEN;
    }

    /** Why it ended early; null if it has not. What had arrived can still be read. */
    public @Nullable TcpFailure failure() {
        return failure;
    }

    /** Queues all the bytes, even before it is open; false, with none queued, if they do not fit or it has ended. */
    public boolean write(byte[] bytes) {
        adapter.wake(sender);
        return state != State.GONE && outgoing.add(bytes);
    }

    /** The number of bytes that have arrived and not been read. */
    public int available() {
        return incoming.size();
    }

    /** Takes exactly this many bytes; null if they have not all arrived. */
    public byte @Nullable [] read(int length) {
        if (length > incoming.size()) {
            return null;
        }
        if (incoming.room() < BUFFER_BYTES / 2) {
            owesAcknowledgement = true; // The peer may be waiting for room.
            adapter.wake(sender);
        }
        byte[] bytes = incoming.peek(0, length);
        incoming.remove(length);
        return bytes;
    }

    /** Whether the peer has said that it will send no more. */
    public boolean peerHasClosed() {
        return peerHasClosed;
    }

    /** Whether the peer has acknowledged all that was written, and the close if there was one. */
    public boolean isFlushed() {
        return outgoing.isAllAcknowledged();
    }

    /** Ends this direction, after what has been written. The peer can still send. */
    public void close() {
        outgoing.close();
        adapter.wake(sender);
    }

    /** Ends it at once with a reset. The listener is not told. */
    public void abort() {
        if (state == State.OPEN || state == State.SYN_RECEIVED) {
            stack.send(new Segment(ends, Tcp.RST, outgoing.highest(), 0, 0, 0, Segment.NO_DATA));
        }
        if (state != State.GONE) {
            end(state == State.TIME_WAIT ? null : TcpFailure.ABORTED);
        }
    }

    Ends ends() {
        return ends;
    }

    long deadlinePs() {
        return deadlinePs;
    }

    boolean isOver() {
        return state == State.TIME_WAIT;
    }

    /** Whether a peer has asked for it, and no program has been given it yet. */
    boolean isHalfOpen() {
        return state == State.SYN_RECEIVED && stack.isListening(ends.localPort());
    }

    void onSegment(long nowPs, Segment segment) {
        if (state == State.SYN_SENT) {
            onAnswerToSyn(nowPs, segment);
        } else if (segment.has(Tcp.RST)) {
            onReset(segment);
        } else if (segment.has(Tcp.SYN) && state == State.SYN_RECEIVED && !segment.has(Tcp.ACK)) {
            outgoing.goBack();
        } else if (segment.has(Tcp.SYN) && state == State.OPEN) {
            owesAcknowledgement = true;
        } else if (segment.has(Tcp.ACK)) {
            onAcknowledging(nowPs, segment);
        }
        adapter.wake(sender);
        listener.run();
    }

    void onDeadline(long nowPs) {
        if (state == State.TIME_WAIT) {
            end(null);
        } else if (nowPs - heardPs >= PATIENCE_PS) {
            TcpFailure reason = isOpen() ? TcpFailure.SILENT : TcpFailure.UNANSWERED;
            abort();
            failure = reason;
            listener.run();
        } else {
            if (outgoing.isInFlight()) {
                stack.countTimeout();
                outgoing.goBack();
                timeoutPs = Math.min(2 * timeoutPs, LONGEST_TIMEOUT_PS);
            } else {
                owesProbe = true; // It also finds out when a closed window has opened.
            }
            restartTimer(nowPs);
            adapter.wake(sender);
        }
    }

    private void onAnswerToSyn(long nowPs, Segment segment) {
        if (segment.has(Tcp.ACK) && !acknowledgesSyn(segment)) {
            stack.refuse(segment);
        } else if (segment.has(Tcp.RST)) {
            if (segment.has(Tcp.ACK)) {
                end(TcpFailure.REFUSED);
            }
        } else if (segment.has(Tcp.SYN)) {
            synchronise(segment);
            if (segment.has(Tcp.ACK)) {
                state = State.OPEN;
                owesAcknowledgement = true;
                onAcknowledging(nowPs, segment);
            } else {
                outgoing.goBack(); // Both ends are opening at once.
            }
        }
    }

    /** Only a reset with the very next number counts; the peer answers an acknowledgement with one (RFC 5961). */
    private void onReset(Segment segment) {
        int ahead = segment.sequence() - expected;
        if (ahead == 0) {
            end(state == State.TIME_WAIT ? null : TcpFailure.RESET);
        } else if (ahead > 0 && ahead < incoming.room()) {
            owesAcknowledgement = true;
        }
    }

    private void onAcknowledging(long nowPs, Segment segment) {
        boolean opens = state == State.SYN_RECEIVED;
        int ahead = segment.sequence() - expected;
        if (opens && !acknowledgesSyn(segment)) {
            stack.refuse(segment);
            return;
        }
        owesAcknowledgement |= ahead < 0 || segment.end() != segment.sequence();
        if (ahead > BUFFER_BYTES || ahead < -BUFFER_BYTES || segment.acknowledgement() - outgoing.highest() > 0) {
            owesAcknowledgement = true;
            return;
        }
        heardPs = nowPs;
        if (outgoing.acknowledge(segment.acknowledgement(), segment.window()) || !outgoing.isInFlight()) {
            timeoutPs = FIRST_TIMEOUT_PS;
            restartTimer(nowPs);
        }
        take(segment);
        if (peerHasClosed && outgoing.isClosed() && outgoing.isAllAcknowledged()) {
            state = State.TIME_WAIT;
            deadlinePs = nowPs + TIME_WAIT_PS;
        } else if (opens) {
            state = State.OPEN;
            stack.accept(this);
        }
    }

    /** Keeps the part of its bytes that is new, comes next and fits. */
    private void take(Segment segment) {
        int old = expected - segment.sequence() - (segment.has(Tcp.SYN) ? 1 : 0);
        if (peerHasClosed || old < 0 || old > segment.data().length) {
            return;
        }
        int length = Math.min(segment.data().length - old, incoming.room());
        incoming.add(segment.data(), old, length);
        peerHasClosed = segment.has(Tcp.FIN) && old + length == segment.data().length;
        expected += length + (peerHasClosed ? 1 : 0);
    }

    private @Nullable Segment nextSegment(long nowPs) {
        boolean wasIdle = !outgoing.isInFlight();
        int window = incoming.room();
        Segment segment = switch (state) {
            case SYN_SENT -> outgoing.pollSyn(ends, Tcp.SYN, 0, window, ownMss());
            case SYN_RECEIVED -> outgoing.pollSyn(ends, Tcp.SYN | Tcp.ACK, expected, window, ownMss());
            case OPEN -> outgoing.pollData(ends, expected, window, mss);
            case TIME_WAIT, GONE -> null;
        };
        if (segment != null && wasIdle) {
            restartTimer(nowPs);
        } else if (segment == null && (owesAcknowledgement || owesProbe) && isSynchronised()) {
            int sequence = owesProbe ? outgoing.unacknowledged() - 1 : outgoing.highest();
            segment = new Segment(ends, Tcp.ACK, sequence, expected, window, 0, Segment.NO_DATA);
        }
        owesAcknowledgement = false;
        owesProbe = false;
        return segment;
    }

    private boolean isSynchronised() {
        return state == State.OPEN || state == State.TIME_WAIT;
    }

    private boolean acknowledgesSyn(Segment segment) {
        return outgoing.isInFlight() && segment.acknowledgement() == outgoing.highest();
    }

    private void synchronise(Segment syn) {
        state = State.SYN_RECEIVED;
        expected = syn.sequence() + 1;
        mss = Math.min(ownMss(), syn.mss() == 0 ? DEFAULT_MSS : syn.mss());
    }

    private int ownMss() {
        return Math.min(BUFFER_BYTES / 2, adapter.config().port().mtu() - Segment.overhead(ends));
    }

    private void restartTimer(long nowPs) {
        deadlinePs = nowPs + (outgoing.isInFlight() ? timeoutPs : LONGEST_TIMEOUT_PS);
        stack.wakeBy(deadlinePs);
    }

    private void end(@Nullable TcpFailure reason) {
        state = State.GONE;
        failure = reason;
        stack.forget(this);
    }
}
