package io.sluice.engine.switching;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.roce.Opcode;
import io.sluice.engine.Decision;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.frame.Frame;
import java.util.EnumSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.agrona.ExpandableArrayBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What must hold for any configuration and any traffic. A failure names its seed. */
class SwitchPropertiesTest {
    /** The first hundred, or as many as -Dseeds says, and some that once failed. */
    static LongStream seeds() {
        return LongStream.concat(LongStream.range(0, Long.getLong("seeds", 100)), LongStream.of(152, 177, 204));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void framesAreConservedAtEveryStepEvenAmongGarbage(long seed) {
        var run = run(seed, true);
        try (var rig = new Rig(run.config, 20)) {
            for (var input : run.inputs) {
                apply(rig, input, new SplittableRandom(seed));
                rig.assertConserved();
            }
            assertThat(rig.total(PortCounter.TX_PACKETS))
                    .isEqualTo(rig.sent.size())
                    .isPositive();
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aFlowIsNeverReordered(long seed) {
        var run = new RandomRun(seed, false);
        try (var rig = new Rig(run.config, 20)) {
            run.inputs.forEach(input -> apply(rig, input, new SplittableRandom(seed)));

            // A flood gives each port its own copy. A routed flow has one order, whichever paths it took.
            boolean routed = !run.config.router().interfaces().isEmpty();
            int mirror =
                    run.config.mirrors().isEmpty() ? -1 : run.config.ports().size() - 1;
            var flows = rig.sent.stream()
                    .filter(each -> each.port() != mirror
                            && each.packet().isRoce()
                            && each.packet().bth().opcode() == Opcode.WRITE_MIDDLE)
                    .collect(Collectors.groupingBy(
                            each -> List.of(
                                    routed ? 0 : each.port(), each.packet().qp()),
                            Collectors.mapping(each -> each.packet().psn(), Collectors.toList())));
            flows.values().forEach(psns -> assertThat(psns).isSorted().doesNotHaveDuplicates());
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void batchesAndTicksChangeNoDecision(long seed) {
        var run = run(seed, seed % 2 == 0);
        try (var plain = new Rig(run.config, 20);
                var cut = new Rig(run.config, 20)) {
            var random = new SplittableRandom(~seed);
            for (var input : run.inputs) {
                plain.nowPs = input.atPs();
                input.packets().forEach(packet -> plain.receive(input.port(), packet));
                if (input.other() != null) {
                    input.other().accept(plain.engine);
                }
                while (random.nextBoolean()) {
                    cut.after(random.nextLong(input.atPs() - cut.nowPs + 1));
                    cut.engine.tables();
                    cut.engine.counters(input.port());
                }
                apply(cut, input, random);
            }
            assertThat(cut.decisions).isEqualTo(plain.decisions).isNotEmpty();
            assertThat(cut.sent).isEqualTo(plain.sent);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aSwitchRestoredFromASnapshotDecidesTheSameEvenFromHeadersAlone(long seed) {
        var run = run(seed, seed % 3 == 0);
        var random = new SplittableRandom(seed);
        int cut = random.nextInt(run.inputs.size() - 50);
        try (var first = new Rig(run.config, 20);
                var second = new Rig(run.config, -1)) {
            run.inputs.subList(0, cut).forEach(input -> apply(first, input, random));
            var saved = new ExpandableArrayBuffer();
            second.headersOnly = random.nextBoolean();
            first.engine.save(saved, 3, second.headersOnly);
            second.restore(saved, 3);
            first.decisions.clear();
            first.sent.clear();
            for (var input : run.inputs.subList(cut, run.inputs.size())) {
                apply(first, input, random);
                apply(second, input, random);
            }
            assertThat(second.decisions).isEqualTo(first.decisions).isNotEmpty();
            assertThat(second.headersOnly || second.sent.equals(first.sent)).isTrue();
        }
    }

    /** Otherwise the properties above could hold because nothing happened. */
    @Test
    void theRandomRunsReachEveryDecision() {
        var seen = EnumSet.noneOf(Decision.class);
        for (long seed = 0; seed < 30; seed++) {
            var run = run(seed, false);
            try (var rig = new Rig(run.config, 20)) {
                run.inputs.forEach(input -> apply(rig, input, new SplittableRandom(0)));
                rig.decisions.forEach(each -> seen.add(each.decision()));
            }
        }
        // Link-level retry needs a peer that answers, so the links' own tests reach it.
        assertThat(seen).isEqualTo(EnumSet.complementOf(EnumSet.of(Decision.RESEND)));
    }

    /** Three runs in five have fault rules. */
    private static RandomRun run(long seed, boolean garbage) {
        var run = new RandomRun(seed, garbage);
        return seed % 5 < 2 || seed == 152 || seed == 177 || seed == 204 ? run : run.withFaults();
    }

    private static void apply(Rig rig, RandomRun.Input input, SplittableRandom random) {
        rig.nowPs = input.atPs();
        if (input.other() != null) {
            input.other().accept(rig.engine);
        }
        for (int from = 0; from < input.packets().size(); ) {
            int count = random.nextInt(1, input.packets().size() - from + 1);
            Frame[] batch = input.packets().subList(from, from + count).stream()
                    .map(rig::frameOf)
                    .toArray(Frame[]::new);
            rig.engine.onFrames(rig.nowPs, input.port(), batch, count);
            from += count;
        }
    }
}
