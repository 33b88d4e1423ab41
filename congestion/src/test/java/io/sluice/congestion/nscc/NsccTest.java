package io.sluice.congestion.nscc;

import static io.sluice.congestion.control.Flow.GBPS;
import static io.sluice.congestion.control.Flow.US;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.Flow;
import io.sluice.congestion.control.Loss;
import io.sluice.congestion.plugin.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NsccTest {
    private static final int MTU = 4160;
    private static final Connection REFERENCE = new Connection("a", 100 * GBPS, MTU, 12 * US);
    private static final Connection FAT_TREE = new Connection("a", 100 * GBPS, MTU, 14_027_520);
    private static final Map<String, Object> HALF_OPEN =
            Map.of("variant", NsccParameters.Variant.SOFTUE, "first_window", 104_000);

    @Test
    void hasTheConstantsThatTheSimulatorPrints() {
        NsccParameters parameters = NsccParameters.of(FAT_TREE, Settings.DEFAULTS);
        assertThat(new Flow(new Nscc(), FAT_TREE, Map.of()).window()).isEqualTo(263_016);
        assertThat(parameters.targetPs()).isEqualTo(10_520_640);
        assertThat(parameters.alpha() * US).isCloseTo(1596, within(0.5));
        assertThat(parameters.fairIncreaseBytes()).isCloseTo(23_940, within(0.5));
        assertThat(parameters.periodIncreaseBytes()).isCloseTo(718, within(0.5));
        assertThat(parameters.fastScale()).isCloseTo(0.292, within(0.0005));
    }

    @Test
    void followsTheSimulatorsWindowEventByEvent() throws IOException {
        Map<String, CongestionControl> flows = new HashMap<>();
        List<String> lines;
        try (var in = getClass().getResourceAsStream("htsim-windows.csv")) {
            lines = new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .toList();
        }
        for (String line : lines) {
            String[] cells = line.split(",", -1);
            long[] event = Stream.of(cells).skip(2).mapToLong(Long::parseLong).toArray();
            CongestionControl control =
                    flows.computeIfAbsent(cells[0], _ -> new Flow(new Nscc(), FAT_TREE, Map.of()).control);
            long nowPs = Flow.START_PS + event[0];
            if (cells[1].equals("ack")) {
                control.onAck(nowPs, new Feedback().reset(event[1], event[2], event[3], event[4] == 1));
            } else {
                control.onRoundTrip(nowPs, event[3]);
                control.onLoss(nowPs, event[4] == 1 ? Loss.TRIMMED_LAST_HOP : Loss.TRIMMED, (int) event[1], event[2]);
            }
            assertThat(control.windowBytes()).as(line).isCloseTo(event[5], within(4L));
        }
        assertThat(lines).hasSize(400);
    }

    @Test
    void increasesAreAppliedAfterEightPacketsOrARoundTrip() {
        Flow flow = new Flow(new Nscc(), REFERENCE, HALF_OPEN);
        assertThat(flow.ack(8 * MTU, 0, 21, false).window()).isEqualTo(104_000);
        // Fair: 20,800 * 9 * 4160 / 104,000.
        assertThat(flow.ack(MTU, 0, 21, false).window()).isEqualTo(111_488);
        // Proportional, 6 us under the target: 1386.7 * 4160 * 6 / 111,488 = 310; and eta, 624.
        assertThat(flow.after(13).ack(MTU, 0, 15, false).window()).isEqualTo(112_422);
        assertThat(flow.ack(9 * MTU, 0, 15, true).window()).isEqualTo(112_422);
    }

    @Test
    void aWindowWithoutDelayStartsTheFastIncrease() {
        Flow flow = new Flow(new Nscc(), REFERENCE, HALF_OPEN);
        assertThat(flow.ack(108_000, 0, 12.1, false).ack(4000, 0, 12, false).window())
                .isEqualTo(132_000);
        assertThat(flow.ack(4000, 0, 12.2, false).state("fast_increase")).isZero();
    }

    @Test
    void marksWithDelayCutOnceARoundTrip() {
        Flow flow = new Flow(
                new Nscc(), REFERENCE, Map.of("average", NsccParameters.Average.ROUND_TRIP, "quick_adapt", false));
        // 1 - 0.8 * (12 - 9) / 12, and eta.
        assertThat(flow.after(13).ack(MTU, 0, 24, true).window()).isEqualTo(180_000 + 614);
        assertThat(flow.after(11).ack(MTU, 0, 24, true).window()).isEqualTo(180_614);
        assertThat(flow.after(30).ack(MTU, 0, 200, true).window()).isEqualTo(90_307 + 614);
    }

    @Test
    void theMovingAverageDiscountsUnmarkedDelay() {
        Flow flow = new Flow(new Nscc(), REFERENCE, Map.of());
        assertThat(flow.ack(MTU, 0, 92, false).state("average_delay_ps")).isEqualTo(37_500);
        assertThat(flow.ack(MTU, 0, 92, true).state("average_delay_ps")).isEqualTo(1_037_031);
        assertThat(flow.ack(MTU, 0, 8, false).window()).isEqualTo(150_000);
    }

    @Test
    void quickAdaptFallsToWhatArrivedAndIgnoresWhatWasInFlight() {
        Flow flow = new Flow(new Nscc(), REFERENCE, HALF_OPEN);
        assertThat(flow.lose(Loss.TRIMMED, MTU, 90_000).window()).isEqualTo(104_000 - MTU);
        flow.after(5).ack(3 * MTU, 80_000, 15, true);
        assertThat(flow.after(17).lose(Loss.TRIMMED, MTU, 2 * MTU).window()).isEqualTo(3 * MTU);
        assertThat(flow.lose(Loss.TRIMMED, MTU, MTU).window()).isEqualTo(3 * MTU);
        assertThat(flow.lose(Loss.TRIMMED, MTU, 0).window()).isEqualTo(2 * MTU);
        assertThat(flow.lose(Loss.TIMEOUT, 5 * MTU, 0).window()).isEqualTo(MTU);
    }

    @Test
    void aLastHopTrimIsLeftToCredit() {
        Connection credited = new Connection("a", 100 * GBPS, MTU, 12 * US, true);
        assertThat(new Flow(new Nscc(), credited, Map.of())
                        .lose(Loss.TRIMMED_LAST_HOP, MTU, 0)
                        .window())
                .isEqualTo(225_000);
        assertThat(new Flow(new Nscc(), REFERENCE, Map.of())
                        .lose(Loss.TRIMMED_LAST_HOP, MTU, 0)
                        .window())
                .isEqualTo(225_000 - MTU);
    }

    @Test
    void aReceiverPushesBackAndRestores() {
        Flow flow = new Flow(new Nscc(), REFERENCE, HALF_OPEN);
        flow.control.onAck(
                flow.nowPs, flow.feedback.reset(40_000, 60_000, 15 * US, false).receiver(0, 64, false));
        assertThat(flow.window()).isEqualTo(40_000);
        flow.control.onAck(flow.nowPs, flow.feedback.reset(0, 0, 15 * US, true).receiver(0, 0, true));
        assertThat(flow.window()).isEqualTo(104_000);
    }
}
