package io.sluice.engine.nic.tcp;

import io.sluice.codec.ip.Tcp;
import org.jspecify.annotations.Nullable;

/** What a connection has to send: a SYN, bytes and a FIN, numbered in that order. After a timeout it goes back. */
final class SendWindow {
    private final ByteQueue bytes = new ByteQueue();
    private final int syn;
    private int firstByte;
    private int unacknowledged;
    private int next;
    private int highest;
    private int peerWindow;
    private boolean closed;

    /** After a timeout, only one segment goes until something is acknowledged. */
    private boolean cautious;

    SendWindow(int initialSequence) {
        syn = initialSequence;
        unacknowledged = syn;
        next = syn;
        highest = syn;
        firstByte = syn + 1;
    }

    boolean add(byte[] data) {
        boolean fits = !closed && data.length <= bytes.room();
        if (fits) {
            bytes.add(data, 0, data.length);
        }
        return fits;
    }

    void close() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }

    boolean isAllAcknowledged() {
        return unacknowledged == firstByte + bytes.size() + (closed ? 1 : 0);
    }

    boolean isInFlight() {
        return unacknowledged != highest;
    }

    int unacknowledged() {
        return unacknowledged;
    }

    /** The sequence number after the last that was ever sent. */
    int highest() {
        return highest;
    }

    /** Takes an acknowledgement of no more than was sent; true if it covers something new. */
    boolean acknowledge(int number, int window) {
        int advance = number - unacknowledged;
        if (advance >= 0) {
            peerWindow = window;
        }
        if (advance <= 0) {
            return false;
        }
        int covered = Math.min(number - firstByte, bytes.size());
        bytes.remove(covered);
        firstByte += covered;
        unacknowledged = number;
        next = next - number < 0 ? number : next;
        cautious = false;
        return true;
    }

    void goBack() {
        next = unacknowledged;
        cautious = true;
    }

    /** The SYN, if it is due. */
    @Nullable
    Segment pollSyn(Ends ends, int flags, int expected, int window, int mss) {
        return next == syn ? sent(new Segment(ends, flags, syn, expected, window, mss, Segment.NO_DATA)) : null;
    }

    /** The next bytes that the peer has room for, with the FIN if it follows them. */
    @Nullable
    Segment pollData(Ends ends, int expected, int window, int mss) {
        int offset = next - firstByte;
        if (offset > bytes.size() || (cautious && next != unacknowledged)) {
            return null;
        }
        int length = Math.clamp(unacknowledged + peerWindow - next, 0, Math.min(mss, bytes.size() - offset));
        boolean fin = closed && offset + length == bytes.size();
        int flags = Tcp.ACK | (length > 0 ? Tcp.PSH : 0) | (fin ? Tcp.FIN : 0);
        return length > 0 || fin
                ? sent(new Segment(ends, flags, next, expected, window, 0, bytes.peek(offset, length)))
                : null;
    }

    private Segment sent(Segment segment) {
        next = segment.end();
        highest = highest - next < 0 ? next : highest;
        return segment;
    }
}
