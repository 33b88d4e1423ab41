package io.sluice.tools.nic.conform;

import io.sluice.codec.roce.Psn;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.time.Picos;
import io.sluice.tools.nic.conform.script.Ability;
import io.sluice.tools.nic.conform.script.Case;
import io.sluice.tools.nic.conform.script.Terms;
import io.sluice.tools.text.Quantity;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** QPs that were connected to the tester by other means, alike but for their numbers. Each serves one connection. */
final class DescribedQps implements Endpoint {
    /** The most PSNs that a case will use up to come to the wrap. */
    private static final int MOST_BEFORE_WRAP = 256;

    private static final long POLL_PS = 20 * Picos.MILLISECOND;

    private final List<Integer> numbers;
    private final int ownQp;
    private final int psn;
    private final Terms.Region region;
    private final Set<Ability> abilities = EnumSet.noneOf(Ability.class);
    private final @Nullable Supplier<CompletableFuture<Integer>> reset;
    private int used;

    /** @param reset starts making them all fresh again, and gives an exit status; null if nothing can */
    DescribedQps(
            List<Integer> numbers,
            int ownQp,
            int psn,
            Terms.Region region,
            Set<Ability> allows,
            @Nullable Supplier<CompletableFuture<Integer>> reset) {
        this.numbers = List.copyOf(numbers);
        this.ownQp = ownQp;
        this.psn = psn;
        this.region = region;
        this.reset = reset;
        abilities.addAll(allows);
        if (!allows.contains(Ability.SEND)) {
            abilities.add(Ability.NO_BUFFERS);
        }
        if (!allows.contains(Ability.WRITE)) {
            abilities.add(Ability.READ_ONLY);
        }
    }

    @Override
    public String label() {
        return "QP " + numbers.get(Math.max(0, used - 1));
    }

    @Override
    public Set<Ability> abilities() {
        return abilities;
    }

    @Override
    public @Nullable String obstacle(Case test) {
        int beforeWrap = Psn.distance(psn, 0);
        if (test.beforeWrap() > 0 && (beforeWrap < test.beforeWrap() || beforeWrap > MOST_BEFORE_WRAP)) {
            return String.format(
                    Locale.ROOT, "needs a --psn from 0x%x to 0x%x", Psn.add(0, -MOST_BEFORE_WRAP), test.firstPsn(0));
        }
        return used == numbers.size() && reset == null ? "needs a fresh QP: give more to --qpn, or a --reset" : null;
    }

    @Override
    public Connection connect(Bench bench, Case test) {
        if (used == numbers.size()) {
            reset(bench);
        }
        bench.attendTo(ownQp);
        Terms terms =
                new Terms(bench.envelope(), ownQp, numbers.get(used++), psn, 0, bench.setup.mtu(), region, abilities);
        return new Connection(terms, _ -> {});
    }

    private void reset(Bench bench) {
        // The last packets of a case that has failed must not reach the fresh QP.
        bench.strand.sleep(bench.setup.timing().quietPs());
        CompletableFuture<Integer> status = Objects.requireNonNull(reset).get();
        long deadlinePs = bench.nowPs() + bench.setup.waitPs();
        do {
            bench.strand.sleep(POLL_PS);
        } while (!status.isDone() && Picos.isBefore(bench.nowPs(), deadlinePs));
        if (status.cancel(true)) {
            throw new Unreachable("--reset did not end in " + Quantity.DURATION.rounded(bench.setup.waitPs()));
        }
        if (status.isCompletedExceptionally()) {
            throw new Unreachable(
                    "--reset did not start: " + status.exceptionNow().getMessage());
        }
        if (status.resultNow() != 0) {
            throw new Unreachable("--reset ended with status " + status.resultNow());
        }
        used = 0;
    }
}
