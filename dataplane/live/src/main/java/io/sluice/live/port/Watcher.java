package io.sluice.live.port;

import io.sluice.live.linux.Errno;
import io.sluice.live.linux.LinkNews;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The thread that looks after interfaces and taps, with calls that may block. Other ports need none. */
final class Watcher {
    private static final long INTERVAL_MS = 50;
    private static final int ROUNDS_PER_FULL_CHECK = 10;

    private final ScheduledExecutorService thread = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("sluice-watcher").daemon().factory());
    private @Nullable LinkNews news;
    private int rounds;

    void start(List<Port> ports, Reactor reactor) {
        if (ports.stream().noneMatch(port -> port instanceof InterfacePort || port instanceof TapPort)) {
            return;
        }
        try {
            news = new LinkNews();
        } catch (Errno e) {
            // A sandbox may forbid netlink. The regular checks find the same changes, a little later.
        }
        Runnable round = () -> watch(ports);
        Future<?> _ = thread.scheduleWithFixedDelay(() -> reactor.guard(round), 0, INTERVAL_MS, TimeUnit.MILLISECONDS);
    }

    private void watch(List<Port> ports) {
        boolean changed = news != null && news.take();
        boolean full = rounds++ % ROUNDS_PER_FULL_CHECK == 0 || changed;
        for (Port port : ports) {
            port.watch(full);
        }
    }

    /** Returns once no check is running. */
    void close() {
        thread.close();
        if (news != null) {
            news.close();
        }
    }
}
