package io.sluice.tools.replay;

import io.sluice.codec.capture.CaptureReader;
import io.sluice.codec.capture.TruncatedCaptureException;
import io.sluice.tools.capture.CaptureSource;
import java.io.Closeable;
import java.io.File;
import java.io.Flushable;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The files of a replay, read one after another, or two at a time and merged by their times. */
final class Captures {
    private final List<String> names;
    private final int atOnce;
    private final Selector selector;
    private final Consumer<String> warnings;
    private final Set<String> warned = new HashSet<>();
    private final Cue cue = new Cue();
    private long size;
    private long readBytes;

    /** Fails at once if a file that can be read twice is missing or no capture. */
    Captures(List<String> names, boolean inPairs, Selector selector, Consumer<String> warnings) throws IOException {
        this.names = List.copyOf(names);
        this.selector = selector;
        this.warnings = warnings;
        atOnce = inPairs ? 2 : 1;
        for (String name : names) {
            if (!isPipe(name)) {
                try (CaptureSource source = CaptureSource.open(name)) {
                    source.reader();
                    size += source.size();
                }
            }
        }
        size = names.stream().anyMatch(Captures::isPipe) ? 0 : size;
    }

    /** Whether what the name stands for can be read only once. */
    static boolean isPipe(String name) {
        File file = new File(name);
        return name.equals(CaptureSource.STANDARD) || (file.exists() && !file.isFile() && !file.isDirectory());
    }

    /** Of all the files, or 0 if it is not known. */
    long size() {
        return size;
    }

    /**
     * Reads them all once; false if the sink wants no more.
     *
     * @param beforeWaiting flushed whenever a pipe may keep the reader waiting
     */
    boolean read(Cue.Sink sink, Flushable beforeWaiting) throws IOException {
        readBytes = 0;
        for (int i = 0; i < names.size(); i += atOnce) {
            try (Track first = new Track(names.get(i), 0, beforeWaiting);
                    Track second = atOnce == 1 ? null : new Track(names.get(i + 1), 1, beforeWaiting)) {
                if (!sink.accept(cue.mark(Cue.Kind.NEW_CAPTURE)) || !merge(first, second, sink)) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean merge(Track first, @Nullable Track second, Cue.Sink sink) throws IOException {
        first.advance();
        if (second != null) {
            second.advance();
        }
        for (Track track = first.orEarlier(second); track.hasFrame; track = first.orEarlier(second)) {
            cue.position = readBytes;
            if (selector.select(track.reader, track.port, cue) && !sink.accept(cue)) {
                return false;
            }
            track.advance();
        }
        return true;
    }

    /** One open file. */
    private final class Track implements Closeable {
        final CaptureSource source;
        final CaptureReader reader;
        final int port;
        boolean hasFrame;
        long position;

        Track(String name, int port, Flushable beforeWaiting) throws IOException {
            this.port = port;
            source = CaptureSource.open(name);
            source.flushBeforeWaiting(beforeWaiting);
            reader = source.reader();
        }

        void advance() throws IOException {
            try {
                hasFrame = reader.next();
            } catch (TruncatedCaptureException e) {
                hasFrame = false;
                if (warned.add(String.valueOf(e.getMessage()))) {
                    warnings.accept(String.valueOf(e.getMessage()));
                }
            }
            // The source runs ahead by a buffer, and the reader's offset is in the uncompressed stream.
            long reached = Math.min(reader.fileOffset(), source.position());
            readBytes += reached - position;
            position = reached;
        }

        Track orEarlier(@Nullable Track other) {
            boolean earlier = other != null && other.hasFrame && (!hasFrame || other.reader.timeNs() < reader.timeNs());
            return other != null && earlier ? other : this;
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
