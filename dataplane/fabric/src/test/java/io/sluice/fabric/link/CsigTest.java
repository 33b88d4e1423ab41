package io.sluice.fabric.link;

import static io.sluice.fabric.link.Chain.GBPS;
import static io.sluice.fabric.link.Chain.LEFT;
import static io.sluice.fabric.link.Chain.RIGHT;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.path.Csig;
import io.sluice.congestion.control.PathReport;
import io.sluice.congestion.control.PathReport.Measure;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.CsigConfig;
import io.sluice.engine.config.CsigScale;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.Headers;
import io.sluice.engine.path.PathEcho;
import io.sluice.engine.path.PathTags;
import io.sluice.engine.path.Paths;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** CSIG through three switches, of which the middle one has the slow port. */
class CsigTest {
    private static final HexFormat HEX = HexFormat.of();

    @Test
    void tagsHaveThePublishedFieldOrder() {
        var buffer = new UnsafeBuffer(new byte[12]);
        long compact = Csig.frozen(Csig.compareAndReplace(Csig.start(false, 2), 0b10011, 0b101101));
        long wide = Csig.frozen(Csig.compareAndReplace(Csig.start(true, 1), 0xABCDE, 0x1234));
        Csig.write(buffer, 0, compact);
        Csig.write(buffer, 4, wide);

        assertThat(buffer.getShort(2, BIG_ENDIAN)).isEqualTo((short) 0b010_0_10011_101101_1);
        assertThat(HEX.formatHex(buffer.byteArray())).isEqualTo("990049db" + "990124691abcde00");
        assertThat(List.of(compact, wide)).containsExactly(0x49DBL, 0x1000_2469_1ABC_DE00L);
        assertThat(List.of(Csig.read(buffer, 0, 4), Csig.read(buffer, 4, 8))).containsExactly(compact, wide);
    }

    @Test
    void scalesClampAtBothEnds() {
        var scale = new CsigScale(List.of(0L, 10L, 100L), 64, 2);
        assertThat(Stream.of(0L, 9L, 10L, 99L, 100L, 1L << 50).map(value -> scale.quantise(value, false)))
                .containsExactly(0, 0, 1, 1, 2, 2);
        assertThat(Stream.of(0L, 67L, 68L, 1L << 50).map(value -> scale.quantise(value, true)))
                .containsExactly(0, 0, 1, 0xF_FFFF);
        assertThat(List.of(scale.restore(1, false), scale.restore(31, false), scale.restore(3, true)))
                .containsExactly(10L, 100L, 76L);
        assertThat(CsigScale.standard(Measure.QUEUE_PPM).quantise(1_000_000, false))
                .isEqualTo(31);
    }

    /**
     * Frames of 1,250 bytes on the wire come at 5 Gbit/s, which is half of the middle port. Then 21 come at once, 0.1 us
     * apart, so the eleventh waits 9 us there with ten behind it.
     */
    @ParameterizedTest
    @CsvSource({
        "AVAILABLE_BPS, true, 4900000000, 5100000000",
        "AVAILABLE_BPS, false, 4378938000, 4378939000",
        "AVAILABLE_PPM, true, 490000, 510000",
        "AVAILABLE_PPM, false, 468750, 500000",
        "DELAY_PS, true, 8983617, 9000000",
        "DELAY_PS, false, 8649000, 8650000",
        "QUEUE_PPM, true, 30650, 30650",
        "QUEUE_PPM, false, 0, 0"
    })
    void theWorstHopSigns(Measure measure, boolean wide, long least, long most) {
        CsigConfig csig = CsigConfig.DEFAULT.withMeasure(measure).withWide(wide);
        PortConfig fast = Chain.port(100 * GBPS);
        PortConfig slow = Chain.port(10 * GBPS).withCsig(csig.withLocator(22));
        try (Chain chain = new Chain(
                Long.MAX_VALUE - 200 * Picos.MICROSECOND,
                11,
                Chain.between(fast.withCsig(csig), fast.withCsig(csig.withLocator(11))),
                Chain.between(fast.withCsig(csig), slow),
                Chain.between(slow, fast.withCsig(csig.withLocator(33))))) {
            Paths paths = TelemetryTest.paths(chain, fast.withCsig(csig));
            for (int number = 0; number < 171; number++) {
                Frame frame = paths.ask(chain.frame(Chain.envelope(LEFT, 26), number, wide ? 1160 : 1164), false, true);
                chain.inject(LEFT, frame);
                chain.fabric.runFor(number < 150 ? 2 * Picos.MICROSECOND : 100 * Picos.NANOSECOND);
            }
            chain.run(100);
            var echo = new PathEcho();
            paths.take(chain.sinks[RIGHT].frames.get(160), echo);
            chain.inject(RIGHT, paths.echo(chain.frame(Chain.envelope(RIGHT, 26), 0, 0), echo, true));
            chain.run(100);
            var report = new PathReport();
            paths.read(chain.sinks[LEFT].frames.getFirst(), report);

            assertThat(report.measure()).isEqualTo(measure);
            assertThat(report.bottleneckValue()).isBetween(least, most);
            // A queue in the lowest bucket is no worse than the sender's own start.
            assertThat(report.bottleneckLocator()).isEqualTo(most == 0 ? 0 : 22);
        }
    }

    @Test
    void aSwitchWithCsigStripsTheTagTowardsAPortWithout() {
        PortConfig plain = Chain.port(GBPS);
        try (Chain chain =
                new Chain(Chain.between(plain, plain), Chain.between(plain.withCsig(CsigConfig.DEFAULT), plain))) {
            Frame frame = chain.frame(Chain.envelope(LEFT, 26).vlan(5, 3), 0, 64);
            byte[] untagged = Chain.bytes(frame);
            chain.inject(LEFT, TelemetryTest.paths(chain, plain).ask(frame, false, true));
            chain.run(100);

            assertThat(Chain.bytes(chain.sinks[RIGHT].frames.getFirst())).isEqualTo(untagged);
            assertThat(chain.counters(0, 1).get(PortCounter.TX_CSIG_STRIPPED)).isZero();
            assertThat(chain.counters(1, 1).get(PortCounter.TX_CSIG_STRIPPED)).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"false, 88b5", "true, 88b6"})
    void eachLinkHasItsOwnTpids(boolean wide, String tpid) {
        CsigConfig csig = CsigConfig.DEFAULT.withWide(wide).withMeasure(Measure.AVAILABLE_BPS);
        PortConfig usual = Chain.port(GBPS).withCsig(csig);
        PortConfig other = usual.withCsig(csig.withCompactTpid(0x88B5).withWideTpid(0x88B6));
        try (Chain chain = new Chain(
                Chain.between(usual, other),
                Chain.between(other, usual.withRateBps(GBPS / 10).withCsig(csig.withLocator(9))))) {
            List<String> seen = new ArrayList<>();
            chain.wire(0, 1)
                    .tap((_, frame) -> seen.add(HEX.formatHex(Chain.bytes(frame), 12, 14) + " "
                            + (Headers.length(frame) == frame.length())));
            chain.inject(
                    LEFT,
                    TelemetryTest.paths(chain, usual).ask(chain.frame(Chain.envelope(LEFT, 26), 0, 64), false, true));
            chain.run(100);

            assertThat(seen).containsExactly(tpid + " true");
            assertThat(Csig.locator(PathTags.csig(chain.sinks[RIGHT].frames.getFirst())))
                    .isEqualTo(9);
            assertThat(chain.counters(1, 0).get(PortCounter.RX_ROCE_PACKETS)).isEqualTo(1);
        }
    }

    @Test
    void trimmingFreezesTheTag() {
        CsigConfig csig = CsigConfig.DEFAULT.withWide(true).withMeasure(Measure.AVAILABLE_BPS);
        PortConfig port = Chain.port(GBPS).withCsig(csig.withLocator(9));
        try (Chain chain = new Chain(Chain.between(port, port).withQos(QosConfig.UET))) {
            Paths paths = TelemetryTest.paths(chain, port);
            var builder = new FrameBuilder();
            Envelope envelope = Chain.envelope(LEFT, 0);
            for (int number = 0; number < 300; number++) {
                Frame frame = chain.pool().allocate(envelope.length() + 1000);
                builder.udp(frame.buffer(), frame.offset(), envelope, Udp.PORT_UET, 1000)
                        .finish();
                chain.inject(LEFT, paths.ask(frame, false, true));
            }
            chain.run(5_000);

            assertThat(chain.counters(0, 1).get(PortCounter.TX_TRIMMED)).isPositive();
            assertThat(chain.sinks[RIGHT].frames).hasSize(300).allSatisfy(frame -> {
                boolean trimmed = frame.wireLength() < 1000;
                assertThat(Csig.isFrozen(PathTags.csig(frame))).isEqualTo(trimmed);
                assertThat(Csig.locator(PathTags.csig(frame))).isEqualTo(trimmed ? 0 : 9);
            });
        }
    }
}
