package io.sluice.codec.filter;

import io.sluice.codec.field.Dissection;
import io.sluice.codec.field.Field;
import org.agrona.DirectBuffer;

/**
 * A field in a test.
 *
 * @param layer which of the layers that have the field counts, from 1; 0 for all
 * @param mask the bits of a number that count
 * @param from where a slice starts; negative from the end
 * @param length the bytes in a slice, {@link #TO_END}, or {@link #WHOLE} for no slice
 */
record Operand(Field field, int layer, boolean masked, long mask, int from, int length) {
    static final int TO_END = 0;
    static final int WHOLE = -1;

    boolean isSequence() {
        return length != WHOLE || field.format().isSequence();
    }

    int first(Dissection frame) {
        int at = field.first(frame);
        for (int passed = 1; passed < layer && at != Field.NONE; passed++) {
            at = field.firstFrom(frame, Field.layerOf(at) + 1);
        }
        return at == Field.NONE || fits(frame, at) ? at : next(frame, at);
    }

    int next(Dissection frame, int occurrence) {
        int at = field.next(frame, occurrence);
        while (at != Field.NONE && !fits(frame, at)) {
            at = field.next(frame, at);
        }
        return layer > 0 && Field.layerOf(at) != Field.layerOf(occurrence) ? Field.NONE : at;
    }

    long high(Dissection frame, int at) {
        return field.high(frame, at);
    }

    long low(Dissection frame, int at) {
        return field.value(frame, at) & mask;
    }

    /** How a number, address or time compares with another. */
    int compare(Dissection frame, int at, long otherHigh, long otherLow) {
        long high = high(frame, at);
        long low = low(frame, at);
        if (high != otherHigh) {
            return Long.compareUnsigned(high, otherHigh);
        }
        return field.format().isTime() ? Long.compare(low, otherLow) : Long.compareUnsigned(low, otherLow);
    }

    /** How a sequence compares with bytes, as in a dictionary. */
    int compare(Dissection frame, int at, byte[] other) {
        DirectBuffer bytes = field.bytes(frame, at);
        int size = size(bytes);
        int difference = difference(bytes, start(bytes), other, Math.min(size, other.length));
        return difference != 0 ? difference : size - other.length;
    }

    boolean contains(Dissection frame, int at, byte[] part) {
        DirectBuffer bytes = field.bytes(frame, at);
        for (int start = start(bytes), last = start + size(bytes) - part.length; start <= last; start++) {
            if (difference(bytes, start, part, part.length) == 0) {
                return true;
            }
        }
        return false;
    }

    private static int difference(DirectBuffer bytes, int start, byte[] other, int count) {
        for (int i = 0; i < count; i++) {
            if (bytes.getByte(start + i) != other[i]) {
                return Byte.compareUnsigned(bytes.getByte(start + i), other[i]);
            }
        }
        return 0;
    }

    /** A slice that overruns its field is not there. */
    private boolean fits(Dissection frame, int at) {
        if (length == WHOLE) {
            return true;
        }
        DirectBuffer bytes = field.bytes(frame, at);
        return start(bytes) >= 0 && start(bytes) + Math.max(length, 1) <= bytes.capacity();
    }

    private int start(DirectBuffer bytes) {
        return from < 0 ? bytes.capacity() + from : from;
    }

    private int size(DirectBuffer bytes) {
        return length > 0 ? length : bytes.capacity() - start(bytes);
    }
}
