package io.sluice.engine.nic.tcp;

import java.util.Arrays;

/** A connection's bytes in one direction, up to a bound. */
final class ByteQueue {
    private byte[] bytes = Segment.NO_DATA;

    int size() {
        return bytes.length;
    }

    int room() {
        return TcpConnection.BUFFER_BYTES - bytes.length;
    }

    void add(byte[] from, int offset, int length) {
        int size = bytes.length;
        bytes = Arrays.copyOf(bytes, size + length);
        System.arraycopy(from, offset, bytes, size, length);
    }

    byte[] peek(int offset, int length) {
        return Arrays.copyOfRange(bytes, offset, offset + length);
    }

    void remove(int length) {
        bytes = peek(length, bytes.length - length);
    }
}
