package io.sluice.engine.path;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.sluice.codec.path.Csig;
import io.sluice.engine.config.CsigConfig;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.Integrity;
import org.jspecify.annotations.Nullable;

/** Changes CSIG's TPIDs between those of one link and those that the parsers know. */
public final class Tpids {
    private final int compact;
    private final int wide;

    private Tpids(CsigConfig config) {
        compact = config.compactTpid();
        wide = config.wideTpid();
    }

    /** Null if there is nothing to change. */
    public static @Nullable Tpids of(@Nullable CsigConfig config) {
        boolean same =
                config == null || (config.compactTpid() == Csig.COMPACT_TPID && config.wideTpid() == Csig.WIDE_TPID);
        return config == null || same ? null : new Tpids(config);
    }

    public void fromWire(Frame frame) {
        if (frame.length() < frame.layout().tagsEnd()) {
            return;
        }
        int tpid = frame.buffer().getShort(PathTags.typeAt(frame), BIG_ENDIAN) & 0xFFFF;
        if (tpid == compact || tpid == wide) {
            set(frame, tpid == compact ? Csig.COMPACT_TPID : Csig.WIDE_TPID);
            if (frame.layout().csigLength() == 0) {
                set(frame, tpid);
            } else if (frame.integrity() == Integrity.NOT_CHECKED) {
                // Until now it did not look like RoCE.
                frame.integrity(Integrity.UNKNOWN);
            }
        }
    }

    public void toWire(Frame frame) {
        int length = frame.layout().csigLength();
        if (length != 0) {
            set(frame, length == Csig.COMPACT_LENGTH ? compact : wide);
        }
    }

    private static void set(Frame frame, int tpid) {
        frame.buffer().putShort(PathTags.typeAt(frame), (short) tpid, BIG_ENDIAN);
        frame.reparse();
    }
}
