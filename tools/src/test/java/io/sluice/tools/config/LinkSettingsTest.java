package io.sluice.tools.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.congestion.control.PathReport.Measure;
import io.sluice.congestion.credit.CreditUnit;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.CbfcConfig;
import io.sluice.engine.config.CsigConfig;
import io.sluice.engine.config.CsigScale;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.RetryConfig;
import io.sluice.engine.config.RetryConfig.Meanwhile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinkSettingsTest {
    @Test
    void everyKeyReachesThePort(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("a.yaml"), """
                ports:
                - port: udp:1
                  flow_control: credits
                  credits: {size: 128B, overhead: -4, vcs: {3-4: 31}, best_effort: 5, limits: {31: 64KiB}}
                  llr: {buffer: 1MiB, timeout: 3ms, replays: unlimited, max_age: 1s, ack_spacing: 400B, in_init: discard,
                        in_flush: block, reinit: false, first_sequence: 7}
                  telemetry: true
                  telemetry_hops: 8
                  csig: {format: wide, signal: share, locator: 999, compact_tpid: 0x88b5, wide_tpid: 0x88b6, interval: 1ms,
                         queue_buckets: [0, 10%, 0.5], delay_base: 1us, delay_shift: 3}
                - udp:2,llr=true,csig=true,credits.shared=true
                """);
        List<PortConfig> ports =
                SwitchFile.read(file, List.of(), List.of(), "host").config().ports();

        PortConfig port = ports.getFirst();
        assertThat(port.credits())
                .isEqualTo(new CbfcConfig(
                        new CreditUnit(128, -4),
                        List.of(0, 1, 2, 31, 31, 5, 6, 7),
                        Set.of(5),
                        false,
                        Map.of(31, 65_536L)));
        assertThat(port.retry())
                .isEqualTo(new RetryConfig(
                        1L << 20,
                        3 * Picos.MILLISECOND,
                        255,
                        Picos.SECOND,
                        400,
                        Meanwhile.DISCARD,
                        Meanwhile.BLOCK,
                        false,
                        7));
        assertThat(port.telemetry() && port.telemetryHops() == 8).isTrue();
        List<CsigScale> scales = new ArrayList<>(CsigConfig.DEFAULT.scales());
        scales.set(2, new CsigScale(scales.get(2).buckets(), Picos.MICROSECOND, 3));
        scales.set(3, new CsigScale(List.of(0L, 100_000L, 500_000L), 0, 0));
        assertThat(port.csig())
                .isEqualTo(new CsigConfig(true, Measure.AVAILABLE_PPM, 999, 0x88B5, 0x88B6, Picos.MILLISECOND, scales));
        assertThat(ports.getLast())
                .isEqualTo(PortConfig.named("udp2")
                        .withRetry(RetryConfig.DEFAULT)
                        .withCsig(CsigConfig.DEFAULT)
                        .withCredits(CbfcConfig.DEFAULT.withShared(true)));
    }
}
