package io.sluice.engine.nic;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decisions;
import io.sluice.engine.Engine;
import io.sluice.engine.Links;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.FramePool;
import io.sluice.engine.frame.Integrity;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/**
 * Two NICs on a faulty link, in virtual time that starts just before the wrap. Frames cross as bytes, so every checksum is
 * checked. Closing it asserts that frames were conserved.
 */
public final class TwoNics implements AutoCloseable {
    public static final long DELAY_PS = Picos.MICROSECOND;
    public static final long RATE_BPS = 100_000_000_000L;

    private static final long START_PS = Long.MAX_VALUE - 20 * Picos.MICROSECOND;
    private static final int MOST_STEPS = 5_000_000;

    /** One for all, since a new pool costs more than a short run. */
    private static final ThreadLocal<SlabPool> POOL = ThreadLocal.withInitial(() -> new SlabPool(256 << 20));

    public final Nic a;
    public final Nic b;

    /** All that either has sent, before the faults. */
    public final List<Sent> sent = new ArrayList<>();

    public Faults faults = Faults.NONE;

    /** Sees each frame before the faults, and returns it, another in its place, or null to drop it. */
    public UnaryOperator<Sent> filter = frame -> frame;

    /** While set, the NICs get no frames from the pool. */
    public boolean starved;

    private final SlabPool pool = POOL.get();
    private final int inUseBefore = pool.inUse();
    private final SplittableRandom random;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::sinceStartPs).thenComparingLong(Event::order));
    private long nowPs = START_PS;
    private long scheduled;
    private int injected;

    private record Event(long sinceStartPs, long order, Runnable action) {}

    public TwoNics(long seed, NicConfig first, NicConfig second) {
        random = new SplittableRandom(seed);
        var frames = new FramePool() {
            @Override
            public Frame allocate(int length) {
                return starved ? null : pool.allocate(length);
            }

            @Override
            public void release(Frame frame) {
                pool.release(frame);
            }
        };
        a = new Nic(first, frames, links(0), Decisions.IGNORE, nowPs);
        b = new Nic(second, frames, links(1), Decisions.IGNORE, nowPs);
        for (Nic nic : List.of(a, b)) {
            nic.onLink(nowPs, 0, true);
            nic.onRoom(nowPs, 0, Engine.UNLIMITED_ROOM);
        }
    }

    /** 10.0.0.1 and 10.0.0.2, both with these changes. */
    public static TwoNics of(UnaryOperator<NicConfig> changes) {
        return new TwoNics(1, changes.apply(config("10.0.0.1/24")), changes.apply(config("10.0.0.2/24")));
    }

    /** A NIC whose port and times suit the link. */
    public static NicConfig config(String prefix) {
        NicConfig config = NicConfig.of(IpPrefix.parse(prefix));
        return config.withPort(config.port().withRateBps(RATE_BPS).withDelayPs(DELAY_PS))
                .withReactionPs(Picos.MICROSECOND)
                .withBaseRttPs(3 * DELAY_PS);
    }

    public static IpAddress address(Nic nic) {
        return nic.config().addresses().getFirst().address();
    }

    public Nic nic(int side) {
        return side == 0 ? a : b;
    }

    /** A queue pair of a and one of b, connected to each other with the usual values. */
    public QueuePair[] connect(Service service) {
        QueuePair near = a.createQueuePair(QueuePairConfig.of(service, a.createCompletionQueue(1024)));
        QueuePair far = b.createQueuePair(QueuePairConfig.of(service, b.createCompletionQueue(1024)));
        near.connect(Peer.of(address(b), far.number()));
        far.connect(Peer.of(address(a), near.number()));
        return new QueuePair[] {near, far};
    }

    public long nowPs() {
        return nowPs;
    }

    /** The frames that the link has lost, duplicated, delayed or corrupted. */
    public int injected() {
        return injected;
    }

    public void after(long delayPs, Runnable action) {
        events.add(new Event(nowPs + delayPs - START_PS, scheduled++, action));
    }

    /** Hands a frame to one side now. */
    public void deliver(int side, Sent copy) {
        Frame frame = pool.allocate(copy.bytes().length);
        frame.buffer().putBytes(frame.offset(), copy.bytes());
        frame.wireLength(copy.wireLength());
        frame.integrity(copy.bytes().length < copy.wireLength() ? copy.integrity() : Integrity.UNKNOWN);
        nic(side).onFrame(nowPs, 0, frame);
    }

    public void runFor(long durationPs) {
        runUntil(() -> false, durationPs);
    }

    /** False if the time ran out first. */
    public boolean runUntil(BooleanSupplier done, long mostPs) {
        long endPs = nowPs + mostPs;
        for (int step = 0; !done.getAsBoolean(); step++) {
            if (step == MOST_STEPS) {
                throw new AssertionError("the NICs never come to rest");
            }
            long nextPs = Picos.earlier(a.nextDeadlinePs(), b.nextDeadlinePs());
            nextPs = events.isEmpty()
                    ? nextPs
                    : Picos.earlier(nextPs, START_PS + events.peek().sinceStartPs());
            if (Picos.isBefore(nextPs, nowPs)) {
                throw new AssertionError("a deadline lies in the past");
            }
            nowPs = Picos.earlier(nextPs, endPs);
            a.onTick(nowPs);
            b.onTick(nowPs);
            if (Picos.isBefore(endPs, nextPs)) {
                return false;
            }
            if (!events.isEmpty() && START_PS + events.peek().sinceStartPs() == nowPs) {
                events.poll().action().run();
            }
        }
        return true;
    }

    @Override
    public void close() {
        for (Nic nic : List.of(a, b)) {
            assertConserved(nic);
            nic.stop(nowPs);
            assertConserved(nic);
        }
        assertThat(pool.inUse()).as("frames not given back").isEqualTo(inUseBefore);
    }

    private static void assertConserved(Nic nic) {
        PortCounters counters = nic.portCounters();
        long dropped = counters.drops();
        assertThat(counters.get(PortCounter.RX_PACKETS) + counters.get(PortCounter.GENERATED_PACKETS))
                .as("frames in and made, against those out, consumed, queued and dropped")
                .isEqualTo(counters.get(PortCounter.TX_PACKETS)
                        + counters.get(PortCounter.CONSUMED_PACKETS)
                        + counters.get(PortCounter.QUEUED_PACKETS)
                        + dropped);
    }

    private Links links(int side) {
        return new Links() {
            @Override
            public void transmit(long atPs, int port, Frame frame) {
                byte[] bytes = new byte[frame.length()];
                frame.buffer().getBytes(frame.offset(), bytes);
                sent.add(new Sent(atPs, side, bytes, frame.wireLength(), frame.integrity()));
                pool.release(frame);
                Sent copy = filter.apply(sent.getLast());
                if (copy != null) {
                    carry(1 - side, copy);
                }
            }

            @Override
            public void transmitControl(long atPs, int port, Frame frame) {
                transmit(atPs, port, frame);
            }

            @Override
            public void signal(long atPs, int port, long signal) {
                after(DELAY_PS, () -> nic(1 - side).onSignal(nowPs, 0, signal));
            }
        };
    }

    private void carry(int to, Sent original) {
        if (!original.isRdma()) {
            after(DELAY_PS, () -> deliver(to, original));
        } else if (!strikes(faults.loss())) {
            for (int copies = strikes(faults.duplication()) ? 2 : 1; copies > 0; copies--) {
                Sent marked = random.nextDouble() < faults.marking() ? original.markedCe() : original;
                Sent copy = strikes(faults.corruption()) ? marked.corrupted(random) : marked;
                boolean late = copies == 2 || strikes(faults.reordering());
                after(DELAY_PS + (late ? random.nextLong(faults.latePs()) : 0), () -> deliver(to, copy));
            }
        }
    }

    private boolean strikes(double chance) {
        boolean strikes = random.nextDouble() < chance;
        injected += strikes ? 1 : 0;
        return strikes;
    }
}
