package io.sluice.live.stat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.SystemEpochClock;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.errors.DistinctErrorLog;
import org.agrona.concurrent.errors.ErrorLogReader;

/** Faults of ours, each kept once with its stack trace and a count. */
public final class ErrorLog {
    static final int BYTES = 64 << 10;

    private final AtomicBuffer buffer;
    private final DistinctErrorLog log;

    /** A log that only this process sees. */
    public ErrorLog() {
        this(new UnsafeBuffer(ByteBuffer.allocateDirect(BYTES)));
    }

    ErrorLog(AtomicBuffer buffer) {
        this.buffer = buffer;
        log = new DistinctErrorLog(buffer, SystemEpochClock.INSTANCE);
    }

    public void record(Throwable fault) {
        log.record(fault);
    }

    /** For each fault: what, where and how often. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        ErrorLogReader.read(buffer, (count, first, last, trace) -> {
            String summary = trace.lines().limit(2).map(String::strip).collect(Collectors.joining(" "));
            lines.add(count == 1 ? summary : summary + " (" + count + " times)");
        });
        return lines;
    }
}
