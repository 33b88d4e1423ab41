package io.sluice.live.linux;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** A listening Unix socket. Netty's own would delete whatever lies at its path, both at the start and at the end. */
public final class UnixListener implements AutoCloseable {
    private static final int ADDRESS_BYTES = 110;
    private static final int BACKLOG = 4;
    private static final int FILE_TYPE_MASK = 0xF000;
    private static final int FILE_TYPE_SOCKET = 0xC000;
    private static final int ECONNREFUSED = 111;

    private final Path path;
    private final int fd;
    private final Object fileKey;

    /** Listens at a path that is free, or that holds a socket on which nobody listens any more. */
    public UnixListener(Path path) throws IOException {
        this.path = path;
        fd = Sockets.open(Sockets.AF_UNIX, Sockets.SOCK_STREAM);
        try (Struct address = new Struct(ADDRESS_BYTES)) {
            address.putShort(0, (short) Sockets.AF_UNIX);
            address.putBytes(Short.BYTES, path.toString().getBytes(StandardCharsets.UTF_8));
            if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
                removeStale(path, address);
            }
            Errno.check(Libc.BIND.call(fd, address.addressOffset(), ADDRESS_BYTES), "listen at " + path);
            Errno.check(Libc.LISTEN.call(fd, BACKLOG, 0), "listen at " + path);
            fileKey = fileKey(path);
        } catch (IOException e) {
            Sockets.close(fd);
            throw e;
        }
    }

    public int fd() {
        return fd;
    }

    /** The descriptor of a new connection, which does not block, or minus an error number. */
    public int accept() {
        return Libc.ACCEPT4.call(fd, 0, 0, Libc.O_NONBLOCK | Libc.O_CLOEXEC, 0);
    }

    /** Also deletes the file, if it is still ours. */
    @Override
    public void close() {
        try {
            if (fileKey.equals(fileKey(path))) {
                Files.delete(path);
            }
        } catch (IOException e) {
            // It is gone, or it stays behind as a stale socket that the next start removes.
        }
        Sockets.close(fd);
    }

    private static void removeStale(Path path, Struct address) throws IOException {
        int mode = (int) Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS);
        if ((mode & FILE_TYPE_MASK) != FILE_TYPE_SOCKET) {
            throw new IOException(path + " exists and is not a socket");
        }
        int probe = Sockets.open(Sockets.AF_UNIX, Sockets.SOCK_STREAM);
        int result = Libc.CONNECT.call(probe, address.addressOffset(), ADDRESS_BYTES);
        Sockets.close(probe);
        if (result == -Errno.EACCES) {
            throw new IOException(path + " is another user's socket");
        }
        if (result != -ECONNREFUSED) {
            throw new IOException("another program listens at " + path + "; QEMU must be the client (server=off)");
        }
        Files.delete(path);
    }

    private static Object fileKey(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .fileKey();
    }
}
