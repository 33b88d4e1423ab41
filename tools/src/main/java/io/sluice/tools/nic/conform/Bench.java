package io.sluice.tools.nic.conform;

import io.sluice.codec.frame.Envelope;
import io.sluice.congestion.random.SeededRandom;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.cm.ConnectionManager;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.tools.nic.conform.script.Line;
import io.sluice.tools.text.Quantity;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** The tester's NIC as the script sees it. Its methods may wait, so only the strand's script may call them. */
final class Bench implements Line {
    private static final long RETRY_PS = 200 * Picos.MILLISECOND;

    /** Far enough apart that a wrong bit in a QP number does not give another of ours. */
    private static final int QP_STEP = 0x33;

    final Nic nic;
    final Setup setup;
    final Strand strand;
    final SeededRandom random;

    private final Interceptor interceptor;
    private @Nullable ConnectionManager manager;
    private int lastQp = 0x1000;

    /** One try at connecting, which ends by completing the future. It is worth another if that fails. */
    interface Attempt<T> {
        void start(CompletableFuture<T> result);
    }

    Bench(Nic nic, Setup setup, Interceptor interceptor) {
        this.nic = nic;
        this.setup = setup;
        this.interceptor = interceptor;
        strand = new Strand(nic);
        random = new SeededRandom(setup.seed());
        interceptor.onChange(strand::wake);
    }

    ConnectionManager manager() {
        if (manager == null) {
            manager = new ConnectionManager(nic);
        }
        return manager;
    }

    /** A QP number that no earlier connection has had, whose packets the line now carries. */
    int freshQp() {
        lastQp += QP_STEP;
        attendTo(lastQp);
        return lastQp;
    }

    void attendTo(int ownQp) {
        interceptor.attendTo(ownQp);
    }

    /** How frames reach the endpoint. The first call has the NIC find the next hop. */
    Envelope envelope() {
        if (interceptor.envelope() == null) {
            probe();
        }
        return Objects.requireNonNull(interceptor.envelope());
    }

    /** Tries until a server is there, since one that has served a connection may be starting again. */
    <T> T persist(Attempt<T> attempt) {
        long deadlinePs = nowPs() + setup.waitPs();
        String problem = "no answer";
        while (Picos.isBefore(nowPs(), deadlinePs)) {
            CompletableFuture<T> result = new CompletableFuture<>();
            CompletableFuture<T> _ = result.whenComplete((_, _) -> strand.wake());
            attempt.start(result);
            if (strand.await(result::isDone, deadlinePs)) {
                if (!result.isCompletedExceptionally()) {
                    return result.resultNow();
                }
                problem = String.valueOf(result.exceptionNow().getMessage());
                strand.sleep(RETRY_PS);
            }
        }
        throw new Unreachable("no connection in " + Quantity.DURATION.rounded(setup.waitPs()) + ": " + problem);
    }

    @Override
    public long nowPs() {
        return nic.nowPs();
    }

    @Override
    public void send(byte[] frame) {
        nic.sendFrame(new UnsafeBuffer(frame), 0, frame.length);
    }

    @Override
    public @Nullable Arrival receive(long deadlinePs) {
        strand.await(() -> !interceptor.arrivals.isEmpty(), deadlinePs);
        Arrival next = interceptor.arrivals.peek();
        return next == null || Picos.isBefore(deadlinePs, next.timePs()) ? null : interceptor.arrivals.poll();
    }

    private void probe() {
        long deadlinePs = nowPs() + setup.waitPs();
        MemoryRegion nothing = nic.memory().registerEmpty(0, Set.of());
        int destination = nic.addressBook().add(setup.address(), Interceptor.PROBE_QP, 0);
        try (QueuePair datagrams = nic.createQueuePair(QueuePairConfig.of(Service.UD, nic.createCompletionQueue(1)))) {
            do {
                datagrams.post(new WorkRequest().send(nothing, 0, 0).to(destination));
                if (strand.await(() -> interceptor.envelope() != null, nowPs() + RETRY_PS)) {
                    return;
                }
            } while (Picos.isBefore(nowPs(), deadlinePs));
        }
        throw new Unreachable("no answer to ARP or neighbour discovery for " + setup.address() + " in "
                + Quantity.DURATION.rounded(setup.waitPs()));
    }
}
