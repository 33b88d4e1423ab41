package io.sluice.tools.replay;

import io.sluice.codec.capture.CaptureCopy;
import io.sluice.codec.capture.CaptureReader;
import io.sluice.codec.capture.LinkType;
import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.field.Dissection;
import io.sluice.codec.field.Layer;
import io.sluice.codec.filter.Filter;
import io.sluice.engine.frame.FramePool;
import io.sluice.tools.rewrite.FrameEditor;
import java.io.IOException;
import java.util.function.LongPredicate;
import org.agrona.MutableDirectBuffer;
import org.jspecify.annotations.Nullable;

/** Decides whether a capture's frame is sent and by which port, and edits it. */
final class Selector {
    private final LongPredicate numbers;
    private final @Nullable Filter filter;
    private final @Nullable Splitter splitter;
    private final @Nullable FrameEditor editor;
    private final boolean overhears;
    private final Dissection frame = new Dissection();

    /** Chooses between two ports. */
    @FunctionalInterface
    interface Splitter {
        /** 0 or 1, or less for a frame that is not to be sent. */
        int portOf(Dissection frame) throws IOException;
    }

    /**
     * Filters see a frame as it was recorded.
     *
     * @param overhears whether RoCE frames that are not chosen are passed on all the same, for pairing QPs
     */
    Selector(
            LongPredicate numbers,
            @Nullable Filter filter,
            @Nullable Splitter splitter,
            @Nullable FrameEditor editor,
            boolean overhears) {
        this.numbers = numbers;
        this.filter = filter;
        this.splitter = splitter;
        this.editor = editor;
        this.overhears = overhears;
    }

    /** Makes a cue of the reader's frame, for this port unless a splitter says otherwise; false to leave it out. */
    boolean select(CaptureReader reader, int port, Cue cue) throws IOException {
        boolean chosen = numbers.test(reader.frameNumber());
        cue.port = port;
        cue.timeNs = reader.timeNs();
        if (filter != null || splitter != null || editor != null || overhears) {
            frame.dissect(reader);
            cue.port = splitter == null ? port : splitter.portOf(frame);
            chosen = chosen && cue.port >= 0 && (filter == null || filter.matches(frame));
        }
        if (reader.captureInterface().linkType() != LinkType.ETHERNET) {
            cue.mark(Cue.Kind.FOREIGN);
            return chosen;
        }
        if (!chosen && !(overhears && frame.first(Layer.BTH) != Dissection.ABSENT)) {
            return false;
        }
        cue.kind = chosen ? Cue.Kind.FRAME : Cue.Kind.OVERHEARD;
        if (editor == null) {
            take(cue, reader.buffer(), reader.offset(), reader.storedLength(), reader.wireLength());
        } else if (editor.edit(frame) == FrameEditor.Outcome.DROPPED) {
            return false;
        } else {
            take(cue, (MutableDirectBuffer) frame.buffer(), frame.offset(), frame.storedLength(), frame.wireLength());
        }
        if (reader.captureInterface().hasFcs()
                && (editor == null || editor.changes() != CaptureCopy.Changes.FCS_REMOVED)) {
            // The link adds its own.
            cue.wireLength -= Ethernet.FCS_LENGTH;
            cue.length = Math.min(cue.length, cue.wireLength);
        }
        if (cue.length < Ethernet.LENGTH || cue.length > FramePool.MAX_FRAME_BYTES) {
            cue.mark(Cue.Kind.UNFIT);
            return chosen;
        }
        return true;
    }

    private static void take(Cue cue, MutableDirectBuffer buffer, int offset, int length, int wireLength) {
        cue.buffer = buffer;
        cue.offset = offset;
        cue.length = length;
        cue.wireLength = wireLength;
    }
}
