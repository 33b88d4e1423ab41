package io.sluice.perf;

import static io.sluice.perf.NicBenchmark.BATCH;
import static io.sluice.perf.NicBenchmark.BYTES;
import static io.sluice.perf.NicBenchmark.SLOTS;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decisions;
import io.sluice.engine.Engine;
import io.sluice.engine.Links;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.FrameQueue;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.CompletionQueue;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Two NICs with their default settings, one writing to the other in virtual time. Every queue pair always has work posted.
 * The link takes a batch of frames at a time and forgets what was known of them, so each is parsed and checked on arrival.
 */
final class JoinedNics {
    /** About what a batch takes at 400 Gbit/s. */
    private static final long TURN_PS = 2_600 * Picos.NANOSECOND;

    private final SlabPool pool = new SlabPool(1L << 30);
    private final Link forward = new Link();
    private final Link back = new Link();
    private final Nic writer = nic("10.0.0.1/24", forward);
    private final Nic reader = nic("10.0.0.2/24", back);
    private final UnsafeBuffer source = NicBenchmark.memory(true);
    private final UnsafeBuffer target = NicBenchmark.memory(false);
    private final MemoryRegion from = writer.memory().register(source, Access.ALL);
    private final MemoryRegion to = reader.memory().register(target, Access.ALL);
    private final CompletionQueue completions = writer.createCompletionQueue(1 << 16);
    private final WorkRequest request = new WorkRequest();
    private final QueuePair[] pairs;
    private long nowPs;
    private int slot;

    /** Completions beyond those that have been asked for. */
    private int ahead;

    private static final class Link implements Links {
        private final FrameQueue frames = new FrameQueue();

        @Override
        public void transmit(long atPs, int port, Frame frame) {
            frames.add(frame);
        }

        @Override
        public void transmitControl(long atPs, int port, Frame frame) {
            throw new IllegalStateException("a NIC has paused the link");
        }

        @Override
        public void signal(long atPs, int port, long signal) {}

        /** Returns how many there were. */
        int deliver(long nowPs, Nic nic) {
            int count = frames.size();
            for (Frame frame = frames.poll(); frame != null; frame = frames.poll()) {
                frame.invalidate();
                nic.onFrame(nowPs, 0, frame);
            }
            return count;
        }
    }

    JoinedNics(Service service, int count) {
        pairs = new QueuePair[count];
        CompletionQueue unused = reader.createCompletionQueue(1);
        for (int i = 0; i < count; i++) {
            pairs[i] = writer.createQueuePair(
                    QueuePairConfig.of(service, completions).withMtu(BYTES));
            QueuePair other =
                    reader.createQueuePair(QueuePairConfig.of(service, unused).withMtu(BYTES));
            pairs[i].connect(Peer.of(addressOf(reader), other.number()).withMtu(BYTES));
            other.connect(Peer.of(addressOf(writer), pairs[i].number()).withMtu(BYTES));
        }
        for (int i = 0; i < Math.max(count, SLOTS); i++) {
            post(i % count);
        }
        writer.onRoom(nowPs, 0, BATCH);
        reader.onRoom(nowPs, 0, Engine.UNLIMITED_ROOM);
    }

    /** Runs until this many more WRITEs have completed, and posts one for each. */
    void complete(int writes) {
        for (ahead -= writes; ahead < 0; ) {
            nowPs += TURN_PS;
            reader.onTick(nowPs);
            int carried = forward.deliver(nowPs, reader);
            back.deliver(nowPs, writer);
            for (Completion done = completions.poll(); done != null; done = completions.poll()) {
                if (done.status() != Status.SUCCESS) {
                    throw new IllegalStateException("a WRITE ended with " + done.status());
                }
                ahead++;
                post((int) done.id());
            }
            writer.onRoom(nowPs, 0, carried);
        }
    }

    /** Refuses a result if a byte is wrong, or a frame was dropped or sent twice. */
    void check() {
        long drops = writer.portCounters().drops() + reader.portCounters().drops();
        long resent = writer.counters().getOrDefault("retransmitted_packets", 0L);
        if (drops != 0 || resent != 0 || source.compareTo(target) != 0) {
            throw new IllegalStateException(drops + " frames dropped, " + resent + " sent twice, or the data is wrong");
        }
    }

    private void post(int pair) {
        slot = (slot + 1) % SLOTS;
        long at = (long) slot * BYTES;
        if (!pairs[pair].post(
                request.write(from, at, BYTES, to.address() + at, to.key()).id(pair))) {
            throw new IllegalStateException("a send queue is full");
        }
    }

    private Nic nic(String address, Link link) {
        Nic nic = new Nic(NicConfig.of(IpPrefix.parse(address)), pool, link, Decisions.IGNORE, 0);
        nic.onLink(0, 0, true);
        return nic;
    }

    private static IpAddress addressOf(Nic nic) {
        return nic.config().addresses().getFirst().address();
    }
}
