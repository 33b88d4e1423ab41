package io.sluice.engine.path;

import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.path.Csig;
import io.sluice.codec.path.HopTrace;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;

/** Reads and changes the CSIG tag and the hop trace of a frame. Inside an engine a tag has the TPID that parsers know. */
public final class PathTags {
    private PathTags() {}

    /** The frame's CSIG tag, in the 64 bits that reflect it; or {@link Csig#NONE}. */
    public static long csig(Frame frame) {
        int length = frame.layout().csigLength();
        return length == 0 ? Csig.NONE : Csig.read(frame.buffer(), typeAt(frame), length);
    }

    /** Keeps later switches from changing the frame's CSIG tag, if it has one. A switch that trims must do this. */
    public static void freeze(Frame frame) {
        long tag = csig(frame);
        if (tag != Csig.NONE) {
            setCsig(frame, Csig.frozen(tag));
        }
    }

    static void setCsig(Frame frame, long tag) {
        Csig.write(frame.buffer(), typeAt(frame), tag);
    }

    /** Points the view at the frame's trace; false if it has none of this namespace. */
    static boolean wrap(HopTrace trace, Frame frame, int namespace) {
        FrameLayout layout = frame.layout();
        int at = layout.tagsEnd() + layout.csigLength();
        return at < layout.networkOffset() && Fields.wrap(trace, frame, at) && trace.isOf(namespace);
    }

    /** Where in its buffer the EtherType or TPID after the VLAN tags is. */
    static int typeAt(Frame frame) {
        return frame.offset() + frame.layout().tagsEnd() - Short.BYTES;
    }
}
