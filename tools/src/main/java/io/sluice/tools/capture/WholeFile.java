package io.sluice.tools.capture;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/**
 * A file that appears whole or not at all: it is written under another name, and renamed by {@link #commit}. A pipe,
 * device or open descriptor is written directly.
 */
public final class WholeFile extends OutputStream {
    private static final int MOST_LINKS = 40;

    private final String name;
    private final Path target;
    private final Path written;
    private final FileChannel channel;
    private final OutputStream stream;
    private final Thread cleaner = new Thread(this::discard);

    private WholeFile(String name) throws IOException {
        this.name = name;
        Path path = Path.of(name);
        target = follow(path);
        boolean special = isDescriptor(target) || (Files.exists(target) && !Files.isRegularFile(target));
        if (Files.exists(target) && !Files.isWritable(target)) {
            throw new IOException("permission denied");
        }
        written = special
                ? target
                : target.resolveSibling(
                        ".sluice-".concat(Long.toHexString(System.nanoTime())).concat(".part"));
        channel = FileChannel.open(
                written, StandardOpenOption.WRITE, special ? StandardOpenOption.APPEND : StandardOpenOption.CREATE_NEW);
        stream = new BackgroundOutput(channel);
        Runtime.getRuntime().addShutdownHook(cleaner);
    }

    public static WholeFile create(String name) throws IOException {
        try {
            WholeFile file = new WholeFile(name);
            if (!file.written.equals(file.target) && Files.isRegularFile(file.target)) {
                file.keepPermissions();
            }
            return file;
        } catch (IOException | InvalidPathException e) {
            throw FileProblem.of("cannot write " + name, e);
        }
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            stream.write(bytes, offset, length);
        } catch (IOException e) {
            throw FileProblem.of("cannot write " + name, e);
        }
    }

    @Override
    public void flush() throws IOException {
        try {
            stream.flush();
        } catch (IOException e) {
            throw FileProblem.of("cannot write " + name, e);
        }
    }

    public void commit() throws IOException {
        try {
            stream.close();
            channel.close();
            if (!written.equals(target)) {
                Files.move(written, target, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw FileProblem.of("cannot write " + name, e);
        }
    }

    /** Without a commit, nothing is left. */
    @Override
    public void close() {
        discard();
        try {
            Runtime.getRuntime().removeShutdownHook(cleaner);
        } catch (IllegalStateException _) {
            // A signal is ending the process, and the hook does the same.
        }
        try (channel) {
            stream.close();
        } catch (IOException _) {
            // Nothing of it is wanted any more.
        }
    }

    /** A link stays a link, even if it leads to no file yet. */
    private static Path follow(Path path) throws IOException {
        Path end = path.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(end) && !isDescriptor(end); links++) {
            if (links == MOST_LINKS) {
                throw new IOException("too many levels of symbolic links");
            }
            end = end.resolveSibling(Files.readSymbolicLink(end));
        }
        return end;
    }

    /** Such as where /dev/stdout leads. The shell has opened that file, perhaps to append, so it must not be replaced. */
    private static boolean isDescriptor(Path path) throws IOException {
        return Files.isSymbolicLink(path)
                && path.resolveSibling(".").toRealPath().startsWith("/proc");
    }

    private void keepPermissions() {
        try {
            Files.setPosixFilePermissions(written, Files.getPosixFilePermissions(target));
        } catch (IOException | UnsupportedOperationException _) {
            // Some file systems have none.
        }
    }

    private void discard() {
        if (!written.equals(target)) {
            written.toFile().delete();
        }
    }
}
