package io.sluice.live.port;

import io.netty.channel.IoEvent;
import io.netty.channel.IoRegistration;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.epoll.EpollIoOps;
import io.netty.channel.unix.FileDescriptor;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Tells when a descriptor that Netty did not open can be read. Its owner disables it before closing the descriptor. */
final class Readiness implements EpollIoHandle {
    private final Reactor reactor;
    private final FileDescriptor descriptor;
    private final Runnable onReady;
    private @Nullable IoRegistration registration;

    Readiness(Reactor reactor, int fd, Runnable onReady) {
        this.reactor = reactor;
        this.onReady = onReady;
        descriptor = new FileDescriptor(fd);
    }

    /** Netty cannot put a registration back into epoll once it has left, so each is used once. */
    void enable(boolean wanted) {
        if (wanted && registration == null) {
            try {
                registration = reactor.complete(reactor.register(this));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            registration.submit(EpollIoOps.EPOLLIN);
        } else if (!wanted && registration != null) {
            registration.cancel();
            registration = null;
        }
    }

    @Override
    public FileDescriptor fd() {
        return descriptor;
    }

    @Override
    public void handle(IoRegistration ignored, IoEvent event) {
        reactor.guard(onReady);
    }

    @Override
    public void close() {}
}
