package io.sluice.tools.simulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sluice.testkit.Needs;
import io.sluice.tools.config.scenario.ScenarioFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The answers of docs/scenarios.md, in kind, and mostly with less data. */
class ScenarioAnswersTest {
    private static final String LAST = "flows.completion_us.max";
    private static final String GOODPUT = "flows.goodput_gbps";
    private static final String PAUSED = "pause_us.total";

    @Test
    void everyVariantLoadsAndEveryComparisonIsOnThePage() throws IOException {
        String page = Files.readString(Needs.projectRoot().resolve("docs/scenarios.md"));
        try (Stream<Path> files = Files.list(Answers.FOLDER)) {
            assertThat(files).isNotEmpty().allSatisfy(path -> {
                ScenarioFile file = ScenarioFile.read(path);
                Versions.of(file, List.of(), List.of(), List.of())
                        .all()
                        .forEach(version -> version.file().plan());
                assertThat(page).contains(path.getFileName().toString());
                file.variants()
                        .forEach(variant -> assertThat(page).contains(file.question(), "| " + variant.name() + " |"));
            });
        }
    }

    @Test
    void anIncastCostsDropsOrPausesOrTrims() {
        var incast = new Answers("incast", "jobs.0.size=2MB");
        assertThat(incast.of("tail_drop", "drops")).isGreaterThan(1000);
        assertThat(incast.of("tail_drop", LAST)).isGreaterThan(1.2 * incast.of("pfc", LAST));
        assertThat(incast.of("pfc", "drops") + incast.of("dcqcn", "drops")).isZero();
        assertThat(incast.of("dcqcn", PAUSED)).isLessThan(incast.of("pfc", PAUSED) / 10);
        for (String uet : List.of("uet_nscc", "uet_rccc")) {
            assertThat(incast.of(uet, LAST)).isCloseTo(incast.of("pfc", LAST), withinPercentage(4));
            assertThat(incast.of(uet, "queue_bytes.mean")).isLessThan(incast.of("pfc", "queue_bytes.mean") / 50);
            assertThat(incast.of(uet, "trims")).isPositive();
        }
    }

    @Test
    void pfcSharesByPortAndDcqcnByFlow() {
        var shares = new Answers("pfc-unfairness");
        assertThat(shares.of("pfc", "jobs.near.goodput_gbps")).isGreaterThan(1.3 * shares.of("pfc", GOODPUT) / 4);
        assertThat(shares.of("pfc", "flows.fairness")).isLessThan(0.92);
        assertThat(shares.of("dcqcn", "flows.fairness")).isGreaterThan(0.98);
    }

    @Test
    void pfcHoldsUpAVictimAndDcqcnFreesIt() {
        var victim = new Answers("pfc-victim", "time_limit=6ms");
        String rate = "jobs.victim.goodput_gbps";
        assertThat(victim.of("pfc", rate)).isLessThan(15);
        assertThat(victim.of("pfc_6_senders", rate)).isLessThan(0.7 * victim.of("pfc", rate));
        assertThat(victim.of("dcqcn", rate)).isGreaterThan(17);
        assertThat(victim.of("dcqcn_6_senders", rate)).isGreaterThan(17);
    }

    @Test
    void goBackNPaysARoundTripForEachLoss() {
        var loss = new Answers("loss", "jobs.0.size=20MB");
        assertThat(loss.of("go_back_n", "resends")).isGreaterThan(20 * loss.of("go_back_n", "drops"));
        assertThat(loss.of("go_back_n", GOODPUT)).isLessThan(80);
        for (String selective : List.of("selective_repeat", "uet")) {
            assertThat(loss.of(selective, "resends")).isBetween(1.0, 1.2 * loss.of(selective, "drops"));
            assertThat(loss.of(selective, GOODPUT)).isGreaterThan(88);
        }
    }

    @Test
    void anythingBeatsPlainEcmpForARing() {
        var ring = new Answers("all-reduce-paths", "jobs.ring.size=2MiB", "jobs.ring.chunk=64KiB");
        String rate = "jobs.ring.busbw_gb_per_s";
        assertThat(ring.of("ecmp", rate)).isLessThan(6.5);
        for (String better : List.of("qp_hashing", "uet_spraying")) {
            assertThat(ring.of(better, rate)).isGreaterThan(1.2 * ring.of("ecmp", rate));
        }
        for (String even : List.of("pinned", "adaptive", "switch_spraying")) {
            assertThat(ring.of(even, rate)).isBetween(11.0, 12.5);
        }
    }

    @Test
    void theRightClearToSendFillsTheLinkWithoutPauses() {
        var gather = new Answers("clear-to-send", "jobs.gather.size=2MB", "jobs.bystander.size=2MB");
        assertThat(gather.of("pfc", "jobs.bystander.goodput_gbps")).isLessThan(25);
        assertThat(gather.of("clear_to_send_1", "jobs.gather.goodput_gbps")).isLessThan(50);
        assertThat(gather.of("clear_to_send_4", "jobs.gather.goodput_gbps")).isGreaterThan(90);
        assertThat(gather.of("clear_to_send_4", "jobs.bystander.goodput_gbps")).isGreaterThan(90);
        assertThat(gather.of("clear_to_send_4", PAUSED)).isZero();
        assertThat(gather.of("clear_to_send_32", PAUSED)).isPositive();
    }

    @Test
    void onlyPfcOnSharedLinksLetsOneTenantSlowAnother() {
        String size = "jobs.training.size=2MiB";
        String rate = "jobs.training.busbw_gb_per_s";
        double alone = new Answers("two-tenants", size).of("alone", rate);
        var tenants = new Answers("two-tenants", size, "jobs.storage.size=3MB");
        assertThat(tenants.of("pfc", rate)).isLessThan(alone / 2);
        for (String apart : List.of("dcqcn", "uet", "pfc_own_leaves")) {
            assertThat(tenants.of(apart, rate)).as(apart).isGreaterThan(0.8 * alone);
        }
    }

    @Test
    void aFarLinkHurtsUntilTheRoutesFollowUnlessSendersAvoidIt() {
        var failure = new Answers("spine-failure");
        for (String transport : List.of("roce", "uet")) {
            assertThat(failure.of(transport + "_spine", LAST))
                    .isStrictlyBetween(failure.of(transport + "_healthy", LAST), 2000.0);
            assertThat(failure.of(transport + "_link", LAST)).isGreaterThan(2000);
        }
        assertThat(failure.of("uet_reps_link", LAST)).isLessThan(1500);
    }

    @Test
    void oversubscriptionSparesAnOrderedRing() {
        var ratios = new Answers("oversubscription", "jobs.collective.size=2MiB");
        String time = "jobs.collective.time_us";
        assertThat(ratios.of("all_to_all_4to1", time)).isGreaterThan(3 * ratios.of("all_to_all_1to1", time));
        assertThat(ratios.of("all_reduce_4to1", time))
                .isCloseTo(ratios.of("all_reduce_1to1", time), withinPercentage(5));
        assertThat(ratios.of("shuffled_all_reduce_4to1", time)).isGreaterThan(2 * ratios.of("all_reduce_4to1", time));
    }

    @Test
    void blockedLinksCostAThreeTierNetworkMost() {
        var tiers = new Answers("three-tier", "jobs.exchange.size=2MiB");
        String time = "jobs.exchange.time_us";
        assertThat(tiers.of("three_tier_blocked", time)).isGreaterThan(2 * tiers.of("three_tier_routed", time));
        assertThat(tiers.of("three_tier_routed", time)).isGreaterThan(1.4 * tiers.of("leaf_spine", time));
    }

    @Test
    void aRingDeadlocksUntilTheWatchdogDrops() {
        var ring = new Answers("pfc-deadlock");
        for (String stuck : List.of("no_watchdog", "dcqcn")) {
            assertThat(ring.report(stuck).ending()).isEqualTo("deadlock");
        }
        assertThat(ring.of("watchdog", "flows.completed")).isEqualTo(10);
        assertThat(ring.of("watchdog", "counters.pause_storms")).isGreaterThan(5);
        assertThat(ring.of("uet_without_pfc", LAST)).isStrictlyBetween(0.0, ring.of("watchdog", LAST) / 10);
    }
}
