package io.sluice.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.congestion.time.Picos;
import io.sluice.engine.Engine;
import io.sluice.engine.Links;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.FramePool;
import io.sluice.engine.frame.Integrity;
import io.sluice.live.config.LiveConfig;
import io.sluice.live.config.LivePort;
import io.sluice.live.config.PortSpec;
import io.sluice.live.config.Threading;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** An engine with one port, which notes its inputs and sends what a test gives it, as room allows. */
final class Probe implements Engine {
    /** Frames as byte arrays, signals as longs, and link states as booleans. */
    final BlockingQueue<Object> heard = new LinkedBlockingQueue<>();

    final Queue<Object> toSend = new ArrayDeque<>();
    final Links links;
    volatile Runnable onFrame = () -> {};
    volatile Integrity lastIntegrity;
    long deadlinePs = Picos.LONGEST;
    long room;

    private final FramePool pool;
    private long lastPs;

    Probe(FramePool pool, Links links, long startPs) {
        this.pool = pool;
        this.links = links;
        lastPs = startPs;
    }

    static LiveConfig config(Threading threading, String spec) {
        return LiveConfig.of(List.of(LivePort.of(PortSpec.parse(spec)))).withThreading(threading);
    }

    static Probe of(LiveNode<Probe> node) {
        return node.call((probe, nowPs) -> probe);
    }

    /** Sends byte arrays as frames and longs as signals, in order. */
    static void send(LiveNode<Probe> node, Object... things) {
        node.call((probe, nowPs) -> {
            probe.toSend.addAll(List.of(things));
            probe.onRoom(nowPs, 0, 0);
            return null;
        });
    }

    static long counter(LiveNode<?> node, String name) {
        return node.counters().total(name);
    }

    static void closeAndCheck(LiveNode<?> node) {
        node.close();
        assertThat(node.ended()).isCompleted();
        assertThat(node.framesInUse()).isZero();
    }

    Object next() throws InterruptedException {
        return Objects.requireNonNull(heard.poll(Eventually.LIMIT.toSeconds(), TimeUnit.SECONDS), "nothing came");
    }

    Frame frame(byte[] bytes) {
        Frame frame = pool.allocate(bytes.length);
        frame.buffer().putBytes(frame.offset(), bytes);
        return frame;
    }

    @Override
    public int portCount() {
        return 1;
    }

    @Override
    public void onFrame(long nowPs, int port, Frame frame) {
        onTick(nowPs);
        byte[] bytes = new byte[frame.length()];
        frame.buffer().getBytes(frame.offset(), bytes);
        lastIntegrity = frame.integrity();
        pool.release(frame);
        heard.add(bytes);
        onFrame.run();
    }

    @Override
    public void onSignal(long nowPs, int port, long signal) {
        onTick(nowPs);
        heard.add(signal);
    }

    @Override
    public void onRoom(long nowPs, int port, long frames) {
        onTick(nowPs);
        room += frames;
        while (toSend.peek() instanceof Long || (room > 0 && !toSend.isEmpty())) {
            if (toSend.peek() instanceof Long) {
                links.signal(nowPs, 0, (Long) toSend.remove());
            } else {
                room--;
                links.transmit(nowPs, 0, frame((byte[]) toSend.remove()));
            }
        }
    }

    @Override
    public void onLink(long nowPs, int port, boolean up) {
        onTick(nowPs);
        heard.add(up);
    }

    @Override
    public void onTick(long nowPs) {
        if (nowPs < lastPs) {
            throw new AssertionError("time went back");
        }
        lastPs = nowPs;
        if (nowPs >= deadlinePs) {
            deadlinePs = Picos.LONGEST;
            heard.add(Duration.ofNanos(nowPs / Picos.NANOSECOND));
        }
    }

    @Override
    public long nextDeadlinePs() {
        return deadlinePs;
    }

    @Override
    public void stop(long nowPs) {}
}
