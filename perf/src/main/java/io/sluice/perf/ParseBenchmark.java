package io.sluice.perf;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Icrc;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.agrona.concurrent.UnsafeBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Parsing one RoCEv2 frame, and checking its ICRC. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class ParseBenchmark {
    @Param({"78", "1098"})
    public int frameBytes;

    private final UnsafeBuffer buffer = new UnsafeBuffer(ByteBuffer.allocateDirect(2048));
    private final FrameLayout layout = new FrameLayout();
    private final Bth bth = new Bth();
    private final Icrc icrc = new Icrc();

    @Setup
    public void build() {
        Traffic.writeFrame(buffer, 0, new Envelope(), 17, frameBytes);
        if (!parseAndCheckIcrc()) {
            throw new IllegalStateException("the frame's ICRC is wrong");
        }
    }

    @Benchmark
    public int parse() {
        layout.parse(buffer, 0, frameBytes, frameBytes);
        return bth.wrap(buffer, layout.rdmaOffset(), layout.end()) ? bth.destinationQp() + bth.psn() : -1;
    }

    @Benchmark
    public boolean parseAndCheckIcrc() {
        layout.parse(buffer, 0, frameBytes, frameBytes);
        return icrc.verify(buffer, 0, layout);
    }
}
