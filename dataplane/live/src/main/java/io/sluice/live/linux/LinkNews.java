package io.sluice.live.linux;

/** Hears from netlink that some interface of our namespace has come, gone or changed. */
public final class LinkNews implements AutoCloseable {
    private static final int AF_NETLINK = 16;
    private static final int RTMGRP_LINK = 1;
    private static final int MAX_MESSAGES = 1_000;

    private final int fd;

    public LinkNews() throws Errno {
        fd = Sockets.open(AF_NETLINK, Sockets.SOCK_DGRAM);
        try (Struct address = Struct.ofInts(0, 0, RTMGRP_LINK)) {
            address.putShort(0, (short) AF_NETLINK);
            Errno.check(Libc.BIND.call(fd, address.addressOffset(), address.capacity()), "watch the interfaces");
        } catch (Errno e) {
            close();
            throw e;
        }
    }

    public int fd() {
        return fd;
    }

    /** Whether there has been any news since the last call. The messages themselves are not read. */
    public boolean take() {
        int messages = 0;
        while (messages < MAX_MESSAGES && Libc.RECV.call(fd, 0, 0) != -Errno.EAGAIN) {
            messages++;
        }
        return messages > 0;
    }

    @Override
    public void close() {
        Sockets.close(fd);
    }
}
