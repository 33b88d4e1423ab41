package io.sluice.perf;

import io.sluice.congestion.random.SeededRandom;
import io.sluice.engine.nic.verbs.Service;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;
import org.agrona.BufferUtil;
import org.agrona.concurrent.UnsafeBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Two NICs joined in memory, beside a loop that only copies and checksums the same bytes at both ends. One operation is one
 * WRITE of 4 KiB in one packet: posted, sent, parsed, checked, placed, acknowledged and completed.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
public class NicBenchmark {
    static final int BYTES = 4096;
    static final int BATCH = 32;

    /** The messages in each end's memory, which both loops go round. */
    static final int SLOTS = 64;

    /** The NICs. */
    @State(Scope.Thread)
    public static class Nics {
        @Param({"RC", "RUD"})
        public Service service;

        @Param({"1", "10000"})
        public int pairs;

        private JoinedNics joined;

        @Setup
        public void start() {
            joined = new JoinedNics(service, pairs);
        }

        @TearDown(Level.Trial)
        public void check() {
            joined.check();
        }
    }

    /** The least that two NICs must do with the bytes. */
    @State(Scope.Thread)
    public static class Bare {
        private final UnsafeBuffer source = memory(true);
        private final UnsafeBuffer target = memory(false);
        private final UnsafeBuffer wire = memory(false);
        private final ByteBuffer view = Objects.requireNonNull(wire.byteBuffer());
        private final long[] sums = new long[BATCH];
        private final CRC32 crc = new CRC32();
        private int first;

        private long checksum(int packet) {
            crc.reset();
            crc.update(view.limit((packet + 1) * BYTES).position(packet * BYTES));
            return crc.getValue();
        }
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void write(Nics nics) {
        nics.joined.complete(BATCH);
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void copyAndChecksum(Bare bare) {
        bare.first = (bare.first + BATCH) % SLOTS;
        for (int i = 0; i < BATCH; i++) {
            bare.wire.putBytes(i * BYTES, bare.source, (bare.first + i) * BYTES, BYTES);
            bare.sums[i] = bare.checksum(i);
        }
        for (int i = 0; i < BATCH; i++) {
            if (bare.checksum(i) != bare.sums[i]) {
                throw new IllegalStateException("a checksum is wrong");
            }
            bare.target.putBytes((bare.first + i) * BYTES, bare.wire, i * BYTES, BYTES);
        }
    }

    static UnsafeBuffer memory(boolean filled) {
        UnsafeBuffer memory = new UnsafeBuffer(BufferUtil.allocateDirectAligned(SLOTS * BYTES, BYTES));
        for (int at = 0; filled && at < memory.capacity(); at += Long.BYTES) {
            memory.putLong(at, SeededRandom.mix(at + 1));
        }
        return memory;
    }
}
