package io.sluice.engine.nic;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.roce.Psn;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.CompletionQueue;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One seeded run of random work, both ways on a few connections, over a faulty link. Each {@link Flow} checks that its
 * messages arrive once, whole and in order, that atomics act once, or that the right error completes.
 */
public final class FaultRun {
    private final Rules rules;
    private final SplittableRandom random;
    private final TwoNics link;
    private final int mtu;
    private int trimmed;
    private final Mishap mishap;
    private final List<Flow> flows = new ArrayList<>();

    /** Something that goes wrong on purpose, and the status that must come of it. */
    public enum Mishap {
        NONE(Status.SUCCESS),
        BAD_KEY(Status.REM_ACCESS_ERR),
        BAD_RANGE(Status.REM_ACCESS_ERR),
        NO_RIGHT(Status.REM_ACCESS_ERR),
        SHORT_BUFFER(Status.REM_INV_REQ_ERR),
        NO_BUFFER(Status.RNR_RETRY_EXC_ERR),
        DEAD_LINK(Status.RETRY_EXC_ERR);

        final Status status;

        Mishap(Status status) {
            this.status = status;
        }

        boolean canStrike(Flow.Job job) {
            boolean isSend = job.operation == Operation.SEND;
            return switch (this) {
                case BAD_KEY, BAD_RANGE, NO_RIGHT -> !isSend && job.length > 0;
                case SHORT_BUFFER -> isSend && job.length > 0;
                case NO_BUFFER -> isSend || job.immediate != null;
                case NONE, DEAD_LINK -> false;
            };
        }
    }

    /**
     * What to run.
     *
     * @param ordered whether work completes, buffers fill and atomics act in the order of posting
     * @param mishaps one of these strikes in a quarter of the runs
     * @param options chooses the transport's settings. Both ends are given the same chance, and so choose alike.
     */
    public record Rules(
            Service service,
            List<Operation> operations,
            boolean ordered,
            List<Mishap> mishaps,
            BiFunction<NicConfig, SplittableRandom, NicConfig> options) {}

    private FaultRun(Rules rules, long seed) {
        this.rules = rules;
        random = new SplittableRandom(seed);
        mtu = 256 << random.nextInt(5);
        boolean strikes = !rules.mishaps().isEmpty() && random.nextInt(4) == 0;
        mishap = strikes ? rules.mishaps().get(random.nextInt(rules.mishaps().size())) : Mishap.NONE;
        long optionSeed = random.nextLong();
        link = new TwoNics(random.nextLong(), config(1, optionSeed), config(2, optionSeed));
        link.faults = Faults.random(random);
        if (rules.service().isUet() && random.nextBoolean()) {
            double chance = random.nextDouble(0.2);
            link.filter = frame -> frame.isTrimmable() && random.nextDouble() < chance ? trim(frame) : frame;
        }
    }

    private Sent trim(Sent frame) {
        trimmed++;
        return frame.trimmed(random.nextBoolean());
    }

    private int injected() {
        return link.injected() + trimmed;
    }

    /**
     * Runs this many seeds, or {@code -Dseeds} of them, or only {@code -Dseed}. Faults alone may use up a connection's
     * retries, but in at most one run in a hundred.
     *
     * @return the sums of the NICs' counters, with which to show that the runs reached what they were meant to
     */
    public static Map<String, Long> seeds(int quickCount, Rules rules) {
        return seeds(quickCount, rules, _ -> {});
    }

    /** The same, with a further check of each run once its work has ended. */
    public static Map<String, Long> seeds(int quickCount, Rules rules, Consumer<TwoNics> check) {
        Long only = Long.getLong("seed");
        int count = only != null ? 1 : Integer.getInteger("seeds", quickCount);
        var totals = new TreeMap<String, Long>();
        var exhausted = new ArrayList<Long>();
        for (int i = 0; i < count; i++) {
            long seed = only != null ? only : i;
            try {
                if (!new FaultRun(rules, seed).run(totals, check)) {
                    exhausted.add(seed);
                }
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError(rules.service() + " fails with -Dseed=" + seed + ": " + failure, failure);
            }
        }
        assertThat(exhausted).as("seeds that ran out of retries").hasSizeLessThanOrEqualTo(count / 100);
        totals.put("runs_out_of_retries", (long) exhausted.size());
        return totals;
    }

    private NicConfig config(int host, long optionSeed) {
        var choice = new SplittableRandom(optionSeed);
        NicConfig config = TwoNics.config(choice.nextBoolean() ? "10.0.0." + host + "/24" : "fd00::" + host + "/64")
                .withSeed(optionSeed + host)
                .withVlan(choice.nextInt(4) == 0 ? 100 : 0)
                .withHeadersOnly(choice.nextInt(8) == 0)
                .withSendDelayPs(choice.nextInt(4) == 0 ? Picos.MICROSECOND : 0);
        return rules.options().apply(config, choice);
    }

    /** False if the link's faults alone made work fail. */
    private boolean run(Map<String, Long> totals, Consumer<TwoNics> check) {
        try (link) {
            for (int connections = random.nextInt(1, 4); connections > 0; connections--) {
                connect(flows.isEmpty() ? mishap : Mishap.NONE);
            }
            if (mishap == Mishap.DEAD_LINK) {
                link.after(random.nextLong(100 * Picos.MICROSECOND), () -> link.faults = Faults.BLACK_HOLE);
            }
            for (int waits = 0; !flows.stream().allMatch(Flow::isDone); waits++) {
                assertThat(waits).as("work never completes").isLessThan(20_000);
                link.runFor(Picos.MILLISECOND);
            }
            link.runFor(20 * Picos.MILLISECOND);
            flows.forEach(flow -> flow.finish(injected() == 0));
            check.accept(link);
            Stream.of(link.a, link.b)
                    .forEach(nic -> nic.counters().forEach((name, n) -> totals.merge(name, n, Long::sum)));
            boolean failed = flows.stream().anyMatch(flow -> flow.firstError() != null);
            assertThat(failed && mishap == Mishap.NONE && injected() < 8)
                    .as("failed with retries left")
                    .isFalse();
            if (injected() == 0 && flows.getFirst().jobs.stream().anyMatch(job -> job.mishap != Mishap.NONE)) {
                assertThat(flows.getFirst().firstError()).isEqualTo(mishap.status);
            }
            return !failed || mishap != Mishap.NONE;
        }
    }

    private void connect(Mishap planned) {
        var both = List.of(new Flow(rules, link.a, link.b, mtu, random), new Flow(rules, link.b, link.a, mtu, random));
        var victims = both.getFirst().jobs.stream().filter(planned::canStrike).toList();
        if (!victims.isEmpty()) {
            victims.get(random.nextInt(victims.size())).mishap = planned;
            // The responder fails too, and flushes its own work.
            both.getLast().excuses.add(Status.WR_FLUSH_ERR);
        }
        QueuePair[] pairs = {pair(0, both), pair(1, both)};
        int[] psns = {firstPsn(), firstPsn()};
        int depth = 1 << random.nextInt(5);
        for (int side = 0; side < 2; side++) {
            Peer peer = Peer.of(TwoNics.address(link.nic(1 - side)), pairs[1 - side].number())
                    .withSendPsn(psns[side])
                    .withReceivePsn(psns[1 - side])
                    .withMtu(mtu)
                    .withTimeout(random.nextInt(6, 9))
                    .withRnrTimer(random.nextInt(1, 8))
                    .withRnrRetries(planned == Mishap.NO_BUFFER && side == 0 ? 3 : 7)
                    .withInitiatorDepth(depth)
                    .withResponderResources(depth);
            pairs[side].connect(peer);
            start(both.get(side), pairs[side], pairs[1 - side], planned != Mishap.NO_BUFFER);
        }
        flows.addAll(both);
    }

    private int firstPsn() {
        return random.nextBoolean() ? Psn.MASK - random.nextInt(100) : random.nextInt(Psn.MASK);
    }

    private QueuePair pair(int side, List<Flow> both) {
        Nic nic = link.nic(side);
        return nic.createQueuePair(QueuePairConfig.of(rules.service(), queue(nic, both.get(side)::onSent))
                .withReceiveCompletions(queue(nic, both.get(1 - side)::onReceived))
                .withInOrder(rules.ordered())
                .withMtu(mtu));
    }

    private static CompletionQueue queue(Nic nic, Consumer<Completion> check) {
        CompletionQueue queue = nic.createCompletionQueue(256);
        queue.onCompletions(() -> {
            for (Completion done = queue.poll(); done != null; done = queue.poll()) {
                check.accept(done);
            }
        });
        return queue;
    }

    private void start(Flow flow, QueuePair from, QueuePair to, boolean buffersMayBeLate) {
        if (rules.service().isReliable()) {
            flow.excuses.add(Status.RETRY_EXC_ERR);
        }
        boolean late = buffersMayBeLate && rules.service().isReliable() && random.nextInt(3) == 0;
        long atPs = 0;
        for (int i = 0; i < flow.bufferCount() && flow.getsBuffer(i); i++) {
            WorkRequest buffer = flow.buffer(i);
            atPs += late ? random.nextLong(30 * Picos.MICROSECOND) : 0;
            link.after(atPs, () -> assertThat(to.post(buffer)).isTrue());
        }
        atPs = 0;
        for (Flow.Job job : flow.jobs) {
            atPs += random.nextInt(4) == 0 ? random.nextLong(20 * Picos.MICROSECOND) : 0;
            link.after(atPs, () -> assertThat(from.post(flow.request(job))).isTrue());
        }
    }
}
