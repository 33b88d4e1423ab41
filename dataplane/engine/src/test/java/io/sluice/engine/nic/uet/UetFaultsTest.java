package io.sluice.engine.nic.uet;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.Tss;
import io.sluice.congestion.control.Controls;
import io.sluice.congestion.hpcc.Hpcc;
import io.sluice.congestion.plugin.Settings;
import io.sluice.congestion.spray.Bitmap;
import io.sluice.congestion.spray.Oblivious;
import io.sluice.congestion.spray.Reps;
import io.sluice.congestion.time.Picos;
import io.sluice.congestion.timely.Timely;
import io.sluice.engine.nic.FaultRun;
import io.sluice.engine.nic.Sent;
import io.sluice.engine.nic.TwoNics;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.Service;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every delivery mode over a link that loses, repeats, delays, corrupts, marks and trims; in clear and under TSS. */
class UetFaultsTest {
    private static final List<Operation> ALL =
            List.of(Operation.SEND, Operation.WRITE, Operation.READ, Operation.FETCH_ADD, Operation.COMPARE_SWAP);

    @ParameterizedTest
    @CsvSource({"RUD,false", "ROD,false", "RUD,true", "ROD,true"})
    void inOrder(Service service, boolean secure) {
        var totals = run(secure ? 25 : 80, service, ALL, true, List.of(FaultRun.Mishap.values()), secure);

        reached(
                totals,
                "uet_timeouts",
                "uet_early_losses",
                "uet_rx_duplicates",
                "uet_rx_trimmed",
                "uet_rx_bad_check",
                "uet_rx_no_buffer",
                "uet_rx_out_of_order",
                "uet_tx_probes",
                "uet_tx_ack_requests",
                "uet_tx_clears",
                "uet_tx_credits",
                "uet_pdcs_closed");
    }

    @ParameterizedTest
    @CsvSource({"RUD,false", "ROD,false", "RUD,true"})
    void inAnyOrderWithTagsDeferralAndRendezvous(Service service, boolean secure) {
        reached(run(secure ? 25 : 60, service, ALL, false, List.of(), secure), "uet_rx_unexpected");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rudi(boolean secure) {
        var totals = run(30, Service.RUDI, List.of(Operation.WRITE, Operation.READ), false, List.of(), secure);

        reached(totals, "uet_timeouts", "uet_rx_nacks");
        assertThat(totals.get("uet_pdcs_opened")).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void uud(boolean secure) {
        var totals = run(30, Service.UUD, List.of(Operation.SEND), true, List.of(), secure);

        assertThat(totals.get("uet_tx_acks")).isZero();
    }

    private static Map<String, Long> run(
            int seeds,
            Service service,
            List<Operation> operations,
            boolean ordered,
            List<FaultRun.Mishap> mishaps,
            boolean secure) {
        var rules = new FaultRun.Rules(
                service, operations, ordered, mishaps, (nic, random) -> options(nic, random, service, secure));
        var totals = FaultRun.seeds(seeds, rules, link -> {
            assertThat(link.a.counters().get("uet_pdcs") + link.b.counters().get("uet_pdcs"))
                    .as("PDCs left")
                    .isZero();
            if (secure) {
                assertNoIvIsUsedTwice(link);
            }
        });
        if (secure) {
            reached(totals, "tss_bad_tag");
        }
        if (Integer.getInteger("seeds") != null) {
            System.out.println(service + (secure ? " TSS " : " ") + totals);
        }
        return totals;
    }

    private static void assertNoIvIsUsedTwice(TwoNics link) {
        var seen = new HashSet<List<Long>>();
        for (Sent frame : link.sent.stream().filter(Sent::isRdma).toList()) {
            int at = frame.layout().rdmaOffset();
            assertThat(Pds.type(frame.buffer(), at)).isEqualTo(Pds.TSS);
            long counter = frame.buffer().getLong(at + Tss.LENGTH - Long.BYTES, BIG_ENDIAN);
            assertThat(seen.add(List.of((long) frame.side(), counter)))
                    .as("a new IV")
                    .isTrue();
        }
    }

    private static void reached(Map<String, Long> totals, String... names) {
        for (String name : Long.getLong("seed") == null ? names : new String[0]) {
            assertThat(totals.get(name)).as(name).isPositive();
        }
    }

    private static NicConfig options(NicConfig nic, SplittableRandom random, Service service, boolean secure) {
        var controls = List.of(
                Controls.NONE,
                UetConfig.DEFAULT.congestion(),
                UetConfig.DEFAULT.congestion(),
                new Timely().with(Settings.DEFAULTS),
                new Hpcc().with(Settings.DEFAULTS));
        var spraying = List.of(new Oblivious(), new Reps(), new Bitmap());
        UetConfig uet = UetConfig.DEFAULT
                .withProfile(service == Service.RUDI || random.nextBoolean() ? Profile.HPC : Profile.AI_FULL)
                .withCongestion(controls.get(random.nextInt(controls.size())))
                .withCredit(random.nextInt(3) == 0 ? RcccConfig.DEFAULT : null)
                .withSpraying(spraying.get(random.nextInt(spraying.size())).with(Settings.DEFAULTS))
                .withCsig(random.nextInt(4) == 0)
                .withAcks(new AckPolicy(
                        random.nextInt(40_000), random.nextBoolean(), random.nextBoolean(), random.nextBoolean()))
                .withTiming(Timing.DEFAULT
                        .withEarlyLoss(random.nextBoolean())
                        .withIdlePs(random.nextBoolean() ? 0 : 10 * Picos.MICROSECOND))
                .withPdcs(PdcConfig.DEFAULT
                        .withPsnRange(random.nextBoolean() ? 128 : 1024)
                        .withLifetimePackets(random.nextInt(4) == 0 ? random.nextInt(1, 200) : 1 << 30)
                        .withStartPsn(random.nextBoolean() ? null : -random.nextInt(100) + (random.nextInt(2) << 31)))
                .withEagerBytes(random.nextInt(3) * random.nextInt(5000));
        return secure ? nic.withHeadersOnly(false).withUet(uet.withTss(Talk.tss())) : nic.withUet(uet);
    }
}
