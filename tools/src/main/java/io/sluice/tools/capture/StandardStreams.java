package io.sluice.tools.capture;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Standard output for bytes, and what the standard streams are connected to. */
public final class StandardStreams {
    private static final int TYPE_BITS = 0xF000;
    private static final int PIPE = 0x1000;
    private static final int SOCKET = 0xC000;

    /** The reader of standard output has gone, as {@code head} does. That is no fault: stop, and say nothing. */
    public static final class ReaderGone extends IOException {
        private static final long serialVersionUID = 1;

        ReaderGone(IOException cause) {
            super(cause);
        }
    }

    private StandardStreams() {}

    /** Unbuffered, and never closed. */
    public static OutputStream output() {
        return new FileOutputStream(FileDescriptor.out) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try {
                    super.write(bytes, offset, length);
                } catch (IOException e) {
                    throw outputIsPipe() ? new ReaderGone(e) : FileProblem.of("cannot write to standard output", e);
                }
            }

            @Override
            public void close() {}
        };
    }

    static boolean isTerminal(int descriptor) {
        try {
            String target = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return target.startsWith("/dev/pts/") || target.startsWith("/dev/tty");
        } catch (IOException _) {
            return false;
        }
    }

    /** The text of the error would depend on the locale. */
    static boolean outputIsPipe() {
        try {
            int type = (Integer) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & TYPE_BITS;
            return type == PIPE || type == SOCKET;
        } catch (IOException | UnsupportedOperationException _) {
            return false;
        }
    }
}
