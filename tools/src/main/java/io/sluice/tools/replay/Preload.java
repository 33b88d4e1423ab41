package io.sluice.tools.replay;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;

/** The cues of one pass, kept outside the heap so that the collector never moves them. */
final class Preload {
    private static final int CHUNK_BYTES = 1 << 20;

    private final long limitBytes;
    private final List<UnsafeBuffer> chunks = new ArrayList<>();
    private final Cue cue = new Cue();
    private int used;
    private boolean overflowed;

    Preload(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** Returns false, and lets go of all, once the limit or the JVM's is passed. */
    boolean add(Cue next) {
        if (!overflowed && (chunks.isEmpty() || used + next.size() > CHUNK_BYTES)) {
            grow();
        }
        if (!overflowed) {
            next.write(chunks.getLast(), used);
            used += next.size();
        }
        return !overflowed;
    }

    boolean isWhole() {
        return !overflowed;
    }

    /** Returns false if the sink wants no more. The sink must leave the frames' bytes as they are. */
    boolean play(Cue.Sink sink) throws IOException {
        for (int i = 0; i < chunks.size(); i++) {
            UnsafeBuffer chunk = chunks.get(i);
            int end = i == chunks.size() - 1 ? used : chunk.capacity();
            for (int at = 0; at < end; ) {
                at += cue.read(chunk, at).size();
                if (!sink.accept(cue)) {
                    return false;
                }
            }
        }
        return true;
    }

    private void grow() {
        if (!chunks.isEmpty()) {
            chunks.getLast().wrap(chunks.getLast(), 0, used);
        }
        used = 0;
        overflowed = (chunks.size() + 1L) * CHUNK_BYTES > limitBytes;
        try {
            if (!overflowed) {
                chunks.add(new UnsafeBuffer(ByteBuffer.allocateDirect(CHUNK_BYTES)));
            }
        } catch (OutOfMemoryError _) {
            overflowed = true;
        }
        if (overflowed) {
            chunks.clear();
        }
    }
}
