package io.sluice.tools.rewrite;

import io.airlift.compress.zstd.ZstdOutputStream;
import io.sluice.codec.capture.CaptureCopy;
import io.sluice.codec.capture.TruncatedCaptureException;
import io.sluice.codec.field.Dissection;
import io.sluice.tools.capture.CaptureSource;
import io.sluice.tools.capture.Progress;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;

/** Copies a capture in its own format, editing its frames, in constant memory. */
public final class Rewriter {
    private static final int BUFFER_BYTES = 1 << 16;

    private final FrameEditor editor;
    private final Consumer<String> warnings;

    public Rewriter(FrameEditor editor, Consumer<String> warnings) {
        this.editor = editor;
        this.warnings = warnings;
    }

    /** Compresses the output if its name ends in .gz or .zst. The stream is left open. */
    public void rewrite(CaptureSource source, OutputStream out, String outName, Progress progress) throws IOException {
        OutputStream unclosed = new FilterOutputStream(out) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
            }

            @Override
            public void close() {}
        };
        OutputStream packed = outName.endsWith(".gz")
                ? new GZIPOutputStream(unclosed, BUFFER_BYTES)
                : outName.endsWith(".zst") ? zstd(unclosed) : unclosed;
        try (OutputStream buffered = new BufferedOutputStream(packed, BUFFER_BYTES)) {
            source.flushBeforeWaiting(buffered);
            if (copy(source.copy(buffered, editor.changes()), progress) == 0 && editor.editsFields()) {
                progress.close();
                warnings.accept("no frame was changed");
            }
        }
    }

    private static OutputStream zstd(OutputStream out) throws IOException {
        return new ZstdOutputStream(out);
    }

    /** Gives the number of frames that it touched. */
    private long copy(CaptureCopy copy, Progress progress) throws IOException {
        Dissection frame = new Dissection();
        long touched = 0;
        try {
            while (copy.next()) {
                frame.dissect(copy.reader());
                FrameEditor.Outcome outcome = editor.edit(frame);
                if (outcome == FrameEditor.Outcome.RESIZED) {
                    copy.replace(frame.buffer(), frame.offset(), frame.storedLength(), frame.wireLength());
                } else if (outcome == FrameEditor.Outcome.DROPPED) {
                    copy.drop();
                }
                touched += outcome == FrameEditor.Outcome.UNTOUCHED ? 0 : 1;
                progress.step();
            }
        } catch (TruncatedCaptureException e) {
            progress.close();
            warnings.accept(String.valueOf(e.getMessage()));
        } catch (IllegalArgumentException e) {
            throw new IOException("cannot write frame " + frame.number() + ": " + e.getMessage(), e);
        }
        return touched;
    }
}
