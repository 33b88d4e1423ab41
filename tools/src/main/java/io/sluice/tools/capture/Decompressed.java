package io.sluice.tools.capture;

import io.airlift.compress.zstd.ZstdInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Undoes gzip or zstd. Compressed data that ends early gives an {@link EOFException}, which readers expect. */
final class Decompressed extends FilterInputStream {
    private static final byte[] GZIP = {0x1F, (byte) 0x8B, 0x08};
    private static final byte[] ZSTD = {0x28, (byte) 0xB5, 0x2F, (byte) 0xFD};
    private static final int BUFFER_BYTES = 1 << 16;

    private final String name;
    private final boolean gzip;
    private boolean started;

    private Decompressed(InputStream compressed, String name, boolean gzip) {
        super(compressed);
        this.name = name;
        this.gzip = gzip;
    }

    /** The stream's content, told by its first bytes and not by its name. */
    static InputStream of(InputStream stream, String name) throws IOException {
        PushbackInputStream whole = new PushbackInputStream(stream, ZSTD.length) {
            // Or gzip would take a pipe that is empty for now for the end of its members.
            @Override
            public int available() {
                return 1;
            }
        };
        byte[] magic = whole.readNBytes(ZSTD.length);
        whole.unread(magic);
        boolean gzip = Arrays.equals(Arrays.copyOf(magic, GZIP.length), GZIP);
        return gzip || Arrays.equals(magic, ZSTD) ? new Decompressed(whole, name, gzip) : whole;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            if (!started) {
                in = gzip ? new GZIPInputStream(in, BUFFER_BYTES) : zstd(in);
                started = true;
            }
            return in.read(into, offset, length);
        } catch (ZipException | RuntimeException e) {
            // The zstd library has no one exception for bad data.
            throw new IOException(
                    name + ": cannot undo its " + (gzip ? "gzip" : "zstd") + " compression: " + e.getMessage(), e);
        } catch (IOException e) {
            throw "Not enough input bytes".equals(e.getMessage()) ? new EOFException() : e;
        }
    }

    private static InputStream zstd(InputStream compressed) {
        return new ZstdInputStream(compressed);
    }
}
