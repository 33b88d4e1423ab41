package io.sluice.live.journal;

import java.nio.file.Path;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.bytes.PointerBytesStore;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;

/** One segment being written, by one thread. This is the only class that loads Chronicle. */
final class SegmentQueue implements AutoCloseable {
    /** The step in which the sparse file grows. A record may take up to a quarter of it. */
    private static final int MAPPING_BYTES = 1 << 20;

    static {
        // Set here, so that Chronicle is offline and silent however the JVM was started.
        System.setProperty("chronicle.analytics.disable", "true");
        System.setProperty("chronicle.announcer.disable", "true");
        System.setProperty("chronicle.disk.monitor.disable", "true");
        // Or it would load a file of this name from the working directory.
        System.setProperty("system.properties", "/dev/null");
    }

    private final ChronicleQueue queue;
    private final ExcerptAppender appender;
    private final PointerBytesStore view = BytesStore.nativePointer();

    SegmentQueue(Path directory) {
        // Chronicle starts files by time and never by size, so its clock is held still.
        queue = ChronicleQueue.singleBuilder(directory)
                .rollCycle(RollCycles.FAST_DAILY)
                .timeProvider(() -> 0L)
                .blockSize(MAPPING_BYTES)
                .build();
        appender = queue.createAppender();
    }

    void append(Block block) {
        view.set(block.buffer().addressOffset(), block.length());
        appender.writeBytes(view);
    }

    @Override
    public void close() {
        try (queue) {
            appender.close();
        }
    }
}
