package io.sluice.tools.trace;

import io.sluice.codec.capture.Direction;
import io.sluice.codec.capture.PcapngWriter;
import io.sluice.live.journal.Event;
import io.sluice.live.journal.JournalReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;

/** A journal's arrivals as a stream of pcapng, made as it is read. At its end it fails if the journal was damaged. */
public final class ArrivalStream extends InputStream {
    private static final int BATCH_BYTES = 1 << 16;

    private final Trace trace;
    private final ByteArrayOutputStream made = new ByteArrayOutputStream();
    private final PcapngWriter writer = new PcapngWriter(made);
    private final Interfaces interfaces = new Interfaces();
    private ByteBuffer ready = ByteBuffer.allocate(0);
    private boolean ended;

    /** Takes over the trace. */
    public ArrivalStream(Trace trace) {
        this.trace = trace;
    }

    @Override
    public int read() throws IOException {
        return fill() ? ready.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, ready.remaining());
        ready.get(into, offset, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        trace.close();
    }

    private boolean fill() throws IOException {
        if (!ready.hasRemaining() && !ended) {
            while (!ended && made.size() < BATCH_BYTES) {
                ended = !convertNext();
            }
            writer.flush();
            ready = ByteBuffer.wrap(made.toByteArray());
            made.reset();
        }
        if (!ready.hasRemaining()) {
            trace.requireSound();
        }
        return ready.hasRemaining();
    }

    private boolean convertNext() throws IOException {
        if (!trace.next()) {
            return false;
        }
        JournalReader reader = trace.reader();
        if (reader.event() == Event.OPENING) {
            interfaces.open(reader.opening(), writer);
        } else if (reader.event() == Event.FRAME) {
            DirectBuffer frame = reader.buffer();
            writer.write(
                    interfaces.of(reader.port()),
                    reader.wallNs(),
                    frame,
                    0,
                    frame.capacity(),
                    reader.wireLength(),
                    Direction.INBOUND,
                    null);
        }
        return true;
    }
}
