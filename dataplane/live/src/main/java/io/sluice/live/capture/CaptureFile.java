package io.sluice.live.capture;

import io.sluice.codec.capture.Direction;
import io.sluice.codec.capture.PcapngWriter;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.frame.Frame;
import io.sluice.live.LiveException;
import io.sluice.live.config.LiveConfig;
import io.sluice.live.config.LivePort;
import io.sluice.live.linux.Host;
import io.sluice.live.port.IoCounter;
import io.sluice.live.port.IoCounters;
import io.sluice.live.port.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/** One capture: a ring that the engine copies frames into, and a thread that writes them. Forwarding never waits. */
final class CaptureFile implements MessageHandler {
    private static final int RING_BYTES = 16 << 20;
    private static final long REST_NS = TimeUnit.MILLISECONDS.toNanos(10);

    // A record in the ring.
    private static final int INBOUND = 1;
    private static final int OUTBOUND = 2;
    private static final int TIME_OFFSET = 0;
    private static final int PORT_OFFSET = 8;
    private static final int WIRE_LENGTH_OFFSET = 12;
    private static final int FRAME_OFFSET = 16;

    private final Path path;
    private final LiveConfig config;
    private final List<IoCounters> counters;
    private final Consumer<Throwable> faults;
    private final OutputStream stream;
    private final PcapngWriter writer;
    private final RingBuffer ring = new OneToOneRingBuffer(
            new UnsafeBuffer(ByteBuffer.allocateDirect(RING_BYTES + RingBufferDescriptor.TRAILER_LENGTH)));
    private final Thread thread = new Thread(this::run, "sluice-capture");

    /** Frames of each port that are written but not yet flushed, and so would be lost with the file. */
    private final long[] unflushed;

    private volatile boolean overflowed;
    private volatile boolean closing;
    private boolean failed;
    private boolean overflowReported;

    // The engine's time wraps, so it is followed step by step.
    private long lastPs;
    private long lastNs;

    CaptureFile(Path path, LiveConfig config, List<IoCounters> counters, Consumer<Throwable> faults) {
        this.path = path;
        this.config = config;
        this.counters = counters;
        this.faults = faults;
        unflushed = new long[counters.size()];
        try {
            stream = Files.newOutputStream(path, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw new LiveException("the capture " + path + " exists already; move it, or name another file", e);
        } catch (IOException e) {
            throw new LiveException("cannot create the capture " + path + ": " + Host.reason(e), e);
        }
        writer = new PcapngWriter(stream);
    }

    void start(Instant origin) {
        lastNs = Duration.between(Instant.EPOCH, origin).toNanos();
        thread.start();
    }

    void add(long atPs, int port, boolean outbound, Frame frame) {
        int at = ring.tryClaim(outbound ? OUTBOUND : INBOUND, FRAME_OFFSET + frame.length());
        if (at < 0) {
            counters.get(port).add(IoCounter.CAPTURE_OVERFLOW, 1);
            overflowed = true;
            return;
        }
        AtomicBuffer buffer = ring.buffer();
        buffer.putLong(at + TIME_OFFSET, atPs);
        buffer.putInt(at + PORT_OFFSET, port);
        buffer.putInt(at + WIRE_LENGTH_OFFSET, frame.wireLength());
        buffer.putBytes(at + FRAME_OFFSET, frame.buffer(), frame.offset(), frame.length());
        ring.commit(at);
    }

    void close() {
        closing = true;
        LockSupport.unpark(thread);
        Threads.join(thread);
    }

    void discard() {
        close();
        try {
            stream.close();
            Files.delete(path);
        } catch (IOException e) {
            config.messages().accept("cannot remove the empty capture " + path + ": " + Host.reason(e));
        }
    }

    private void run() {
        try (OutputStream _ = stream) {
            for (LivePort port : config.ports()) {
                writer.addInterface(port.name());
            }
            while (!closing || ring.size() > 0) {
                ring.read(this);
                flush();
                if (ring.size() == 0 && !closing) {
                    LockSupport.parkNanos(REST_NS);
                }
            }
            flush();
        } catch (IOException e) {
            fail(e);
        } catch (RuntimeException | Error e) {
            faults.accept(e);
        }
    }

    @Override
    public void onMessage(int type, MutableDirectBuffer buffer, int at, int length) {
        int port = buffer.getInt(at + PORT_OFFSET);
        if (failed) {
            counters.get(port).add(IoCounter.CAPTURE_ERRORS, 1);
            return;
        }
        long stepNs = Math.floorDiv(buffer.getLong(at + TIME_OFFSET) - lastPs, Picos.NANOSECOND);
        lastPs += stepNs * Picos.NANOSECOND;
        lastNs += stepNs;
        unflushed[port]++;
        Direction direction = type == OUTBOUND ? Direction.OUTBOUND : Direction.INBOUND;
        int wireLength = buffer.getInt(at + WIRE_LENGTH_OFFSET);
        try {
            writer.write(port, lastNs, buffer, at + FRAME_OFFSET, length - FRAME_OFFSET, wireLength, direction, null);
        } catch (IOException e) {
            fail(e);
        }
    }

    private void flush() {
        if (overflowed && !overflowReported) {
            overflowReported = true;
            config.messages().accept("the capture " + path + " is missing frames; port_capture_overflow counts them");
        }
        try {
            if (!failed) {
                writer.flush();
                Arrays.fill(unflushed, 0);
            }
        } catch (IOException e) {
            fail(e);
        }
    }

    private void fail(IOException e) {
        if (!failed) {
            failed = true;
            for (int port = 0; port < unflushed.length; port++) {
                counters.get(port).add(IoCounter.CAPTURE_ERRORS, unflushed[port]);
            }
            config.messages().accept("the capture " + path + " has ended: " + Host.reason(e) + "; forwarding goes on");
        }
    }
}
