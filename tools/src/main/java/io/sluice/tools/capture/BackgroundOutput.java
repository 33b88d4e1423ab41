package io.sluice.tools.capture;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Buffers bytes and writes them on a thread of its own, since the kernel takes as long to store a capture as we take to
 * edit it. A failed write is thrown by a later call. Closing waits for the last write, and leaves the channel open.
 */
final class BackgroundOutput extends OutputStream {
    private static final int BUFFERS = 8;
    private static final int BUFFER_BYTES = 1 << 18;

    private final WritableByteChannel channel;
    private final BlockingQueue<ByteBuffer> full = new ArrayBlockingQueue<>(BUFFERS);
    private final BlockingQueue<ByteBuffer> empty = new ArrayBlockingQueue<>(BUFFERS);
    private final Thread writer = new Thread(this::writeAll, "capture-writer");
    private ByteBuffer filling = ByteBuffer.allocateDirect(BUFFER_BYTES);
    private volatile @Nullable IOException failure;

    BackgroundOutput(WritableByteChannel channel) {
        this.channel = channel;
        for (int i = 1; i < BUFFERS; i++) {
            empty.add(ByteBuffer.allocateDirect(BUFFER_BYTES));
        }
        writer.setDaemon(true);
        writer.start();
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int step = Math.min(length - done, filling.remaining());
            filling.put(bytes, offset + done, step);
            done += step;
            if (!filling.hasRemaining()) {
                flush();
            }
        }
    }

    /** Hands over what has been gathered, without waiting for it to be written. */
    @Override
    public void flush() throws IOException {
        if (filling.position() > 0) {
            full.add(filling.flip());
            try {
                filling = empty.take();
            } catch (InterruptedException e) {
                throw interrupted();
            }
        }
        check();
    }

    @Override
    public void close() throws IOException {
        if (!writer.isAlive()) {
            return;
        }
        // A buffer that is not full may be empty, so the end has a mark of its own.
        full.add(filling.flip());
        try {
            full.put(ByteBuffer.allocate(0));
            writer.join();
        } catch (InterruptedException e) {
            throw interrupted();
        }
        check();
    }

    private void check() throws IOException {
        IOException failed = failure;
        if (failed != null) {
            throw failed;
        }
    }

    private static IOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("interrupted");
    }

    private void writeAll() {
        try {
            for (ByteBuffer buffer = full.take(); buffer.capacity() > 0; buffer = full.take()) {
                writeOne(buffer);
                empty.add(buffer.clear());
            }
        } catch (InterruptedException e) {
            failure = interrupted();
        }
    }

    private void writeOne(ByteBuffer buffer) {
        try {
            while (failure == null && buffer.hasRemaining()) {
                channel.write(buffer);
            }
        } catch (IOException e) {
            failure = e;
        }
    }
}
