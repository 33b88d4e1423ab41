package io.sluice.live.linux;

/** Sockets by descriptor, and their options. */
public final class Sockets {
    static final int SOL_SOCKET = 1;
    static final int AF_UNIX = 1;
    static final int SOCK_STREAM = 1;
    static final int SOCK_DGRAM = 2;

    private static final int SO_ERROR = 4;
    private static final int SO_SNDBUF = 7;
    private static final int SO_RCVBUF = 8;
    private static final int SO_SNDBUFFORCE = 32;
    private static final int SO_RCVBUFFORCE = 33;
    private static final int SO_MEMINFO = 55;
    private static final int SK_MEMINFO_DROPS = 8;

    private Sockets() {}

    /**
     * Asks for a receive buffer, past {@code net.core.rmem_max} if we have the right.
     *
     * @return the bytes granted, which the kernel's own overhead counts against
     */
    public static int growReceiveBuffer(int fd, int bytes) {
        return grow(fd, SO_RCVBUFFORCE, SO_RCVBUF, bytes);
    }

    public static void growSendBuffer(int fd, int bytes) {
        grow(fd, SO_SNDBUFFORCE, SO_SNDBUF, bytes);
    }

    /** How many datagrams the kernel has dropped at this socket. It wraps. */
    public static int drops(int fd) {
        return option(fd, SOL_SOCKET, SO_MEMINFO, SK_MEMINFO_DROPS);
    }

    static void clearError(int fd) {
        option(fd, SOL_SOCKET, SO_ERROR, 0);
    }

    /** A socket that does not block. */
    static int open(int domain, int type) throws Errno {
        return Errno.check(Libc.SOCKET.call(domain, type | Libc.O_NONBLOCK | Libc.O_CLOEXEC, 0), "open a socket");
    }

    static void close(int fd) {
        Libc.CLOSE.call(fd, 0, 0);
    }

    static int set(int fd, int level, int name, int... values) {
        try (Struct value = Struct.ofInts(values)) {
            return Libc.SETSOCKOPT.call(fd, level, name, value.addressOffset(), value.capacity());
        }
    }

    /** One 32-bit word of an option; 0 if it cannot be read. */
    static int option(int fd, int level, int name, int word) {
        try (Struct value = new Struct((word + 1) * Integer.BYTES);
                Struct length = Struct.ofInts(value.capacity())) {
            Libc.GETSOCKOPT.call(fd, level, name, value.addressOffset(), length.addressOffset());
            return value.getInt(word * Integer.BYTES);
        }
    }

    private static int grow(int fd, int forced, int plain, int bytes) {
        // The kernel doubles what it is asked for.
        if (set(fd, SOL_SOCKET, forced, bytes / 2) < 0) {
            set(fd, SOL_SOCKET, plain, bytes / 2);
        }
        return option(fd, SOL_SOCKET, plain, 0);
    }
}
