package io.sluice.codec.capture;

import java.io.IOException;
import org.agrona.MutableDirectBuffer;

/** A file of {@link Erf} records, which has no header of its own. */
final class ErfReader extends CaptureReader {
    private static final int HIGHEST_TYPE = 29;
    private static final int RECORDS_TO_JUDGE = 4;
    private static final long MOST_SECONDS_APART = 366 * 86_400;

    ErfReader(CaptureInput input) {
        super(input);
    }

    /** There is no magic number: the first record must be whole, and the first few must chain and be near in time. */
    static boolean isLikely(CaptureInput input) throws IOException {
        int at = 0;
        long seconds = 0;
        for (int i = 0; i < RECORDS_TO_JUDGE && input.fill(at + Erf.LENGTH); i++) {
            int type = Erf.type(input, at);
            if (type != Erf.TYPE_PADDING) {
                boolean near = seconds == 0 || Math.abs(Erf.seconds(input, at) - seconds) <= MOST_SECONDS_APART;
                if (type == 0 || type > HIGHEST_TYPE || !near) {
                    return false;
                }
                seconds = Erf.seconds(input, at);
            }
            if (Erf.recordLength(input, at) < Erf.LENGTH) {
                return false;
            }
            at += Erf.recordLength(input, at);
        }
        return at > 0 && input.fill(Erf.recordLength(input, 0));
    }

    @Override
    boolean readFrame() throws IOException {
        while (input.fill(1)) {
            input.require(Erf.LENGTH, "a frame");
            int length = Erf.recordLength(input, 0);
            if (length < Erf.LENGTH) {
                throw input.damaged("frame " + (frameNumber() + 1) + " has the impossible length " + length);
            }
            input.require(length, "a frame");
            if (Erf.type(input, 0) != Erf.TYPE_PADDING) {
                found(Erf.UNKNOWN, length, 0, length, length, NO_TIME);
                return true;
            }
            input.advance(length);
        }
        return false;
    }

    @Override
    int beginRecord(MutableDirectBuffer record, int stored, int wire) {
        return 0;
    }

    @Override
    int endRecord(MutableDirectBuffer record, int length) {
        return length;
    }
}
