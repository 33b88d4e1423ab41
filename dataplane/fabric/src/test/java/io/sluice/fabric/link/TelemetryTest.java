package io.sluice.fabric.link;

import static io.sluice.fabric.link.Chain.GBPS;
import static io.sluice.fabric.link.Chain.LEFT;
import static io.sluice.fabric.link.Chain.RIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.capture.PcapWriter;
import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.frame.Envelope;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.codec.path.HopTrace;
import io.sluice.congestion.control.PathReport;
import io.sluice.congestion.time.Pacer;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.CsigConfig;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.RouterConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.Headers;
import io.sluice.engine.frame.Integrity;
import io.sluice.engine.frame.IntegrityCheck;
import io.sluice.engine.frame.Tags;
import io.sluice.engine.node.Chassis;
import io.sluice.engine.path.PathEcho;
import io.sluice.engine.path.Paths;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hop records, against what taps on the wires saw and against tshark. */
class TelemetryTest {
    /** Such that no frame arrives just as another leaves. */
    private static final long[] RATES_BPS = {97_300_000_000L, 41_100_000_000L, 13_900_000_000L};

    private static final int FRAMES = 100;

    @TempDir
    Path folder;

    /** The clock wraps as a signed number in one run and as an unsigned one in the other. */
    @ParameterizedTest
    @CsvSource({"9223372036834775807, false, 0", "-20000000, true, 7"})
    void eachRecordIsThePortsTrueStateAndComesBackWhole(long startPs, boolean headersOnly, int lifeInputs) {
        try (Chain chain = chain(startPs, lifeInputs)) {
            Paths paths = paths(chain, PortConfig.named("nic"));
            List<List<Long>> leftAtPs = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
            for (int hop = 0; hop < RATES_BPS.length; hop++) {
                List<Long> times = leftAtPs.get(hop);
                chain.wire(hop, 1).tap((atPs, _) -> times.add(atPs));
            }
            for (int number = 0; number < FRAMES; number++) {
                Frame frame =
                        paths.ask(chain.frame(Chain.envelope(LEFT, Chain.LOSSLESS_DSCP), number, 1024), true, false);
                chain.inject(LEFT, headersOnly ? headers(chain, frame) : frame);
            }
            chain.run(200);
            var echo = new PathEcho();
            for (Frame frame : chain.sinks[RIGHT].frames) {
                paths.take(frame, echo);
                chain.inject(
                        RIGHT, paths.echo(chain.frame(Chain.envelope(RIGHT, 48), Fields.psn(frame), 0), echo, true));
            }
            chain.run(200);

            int length = 1082 + 140;
            assertThat(chain.sinks[RIGHT].frames)
                    .hasSize(FRAMES)
                    .allMatch(frame -> frame.wireLength() == length && frame.priority() == 3);
            assertThat(chain.sinks[LEFT].frames).hasSize(FRAMES);
            for (Frame ack : chain.sinks[LEFT].frames) {
                int number = Fields.psn(ack);
                var report = new PathReport();
                paths.read(ack, report);
                assertThat(report.hopCount()).isEqualTo(RATES_BPS.length);
                for (int hop = 0; hop < RATES_BPS.length; hop++) {
                    long atPs = leftAtPs.get(hop).get(number);
                    long arrived = hop == 0
                            ? (number == 0 ? 1 : FRAMES)
                            : arrivedBy(atPs, leftAtPs.get(hop - 1), RATES_BPS[hop - 1], length);
                    assertThat(report.rateBps(hop)).isEqualTo(RATES_BPS[hop]);
                    assertThat(report.timePs(hop) - atPs).isBetween(0L, 233L);
                    assertThat(report.sentBytes(hop)).isEqualTo((length + 24L) * number);
                    assertThat(report.queuedBytes(hop)).isEqualTo((arrived - number - 1) * length);
                }
            }
        }
    }

    @Test
    void aFullTraceIsFlaggedAndAPortWithoutTelemetryWritesNothing() {
        PortConfig on = Chain.port(GBPS).withTelemetry(true);
        PortConfig off = Chain.port(2 * GBPS);
        try (Chain chain = new Chain(Chain.between(on, off), Chain.between(off, on), Chain.between(on, on))) {
            Paths paths = paths(chain, PortConfig.named("nic").withTelemetryHops(1));
            chain.inject(LEFT, paths.ask(chain.frame(Chain.envelope(LEFT, 0), 0, 64), true, false));
            chain.run(100);

            Frame frame = chain.sinks[RIGHT].frames.getFirst();
            var trace = new HopTrace();
            assertThat(Fields.wrap(trace, frame, Ethernet.LENGTH) && trace.hasOverflowed())
                    .isTrue();
            assertThat(trace.rateBps(0)).isEqualTo(GBPS);
            assertThat(chain.counters(2, 1).get(PortCounter.TX_HOP_OVERFLOWS)).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.1/24, 10.0.0.2, 10.0.1.1/24, 10.0.1.2", "fd00::1/64, fd00::2, fd01::1/64, fd01::2"})
    void routingAndTaggingLeaveTheTraceTheTagAndTheIcrcIntact(String near, String from, String far, String to) {
        PortConfig port = Chain.port(GBPS).withTelemetry(true).withCsig(CsigConfig.DEFAULT);
        SwitchConfig router = Chain.between(port, port)
                .withRouter(RouterConfig.NONE
                        .withInterfaces(List.of(
                                new RouterConfig.Interface("left", 0, List.of(IpPrefix.parse(near))),
                                new RouterConfig.Interface("right", 7, List.of(IpPrefix.parse(far)))))
                        .withNeighbours(List.of(new RouterConfig.Neighbour(IpAddress.parse(to), 0x0200_0000_0002L))));
        try (Chain chain = new Chain(router)) {
            Paths paths = paths(chain, port.withCsig(CsigConfig.DEFAULT.withWide(true)));
            Envelope envelope = Chain.envelope(LEFT, 26)
                    .macs(0x0200_0000_0001L, router.mac())
                    .ip(IpAddress.parse(from), IpAddress.parse(to));
            chain.inject(LEFT, paths.ask(chain.frame(envelope, 5, 64), true, true));
            chain.run(100);

            Frame frame = chain.sinks[RIGHT].frames.getFirst();
            frame.invalidate();
            assertThat(new IntegrityCheck().judge(frame)).isEqualTo(Integrity.GOOD);
            assertThat(List.of(
                            Tags.vlan(frame),
                            Fields.hopLimit(frame),
                            frame.priority(),
                            frame.layout().csigLength()))
                    .containsExactly(7, 63, 3, 8);
            assertThat(chain.counters(0, 1).get(PortCounter.TX_HOP_RECORDS)).isEqualTo(1);
        }
    }

    @Test
    void damagedHeadersAreNeverReadOrWrittenPastTheirEnd() {
        PortConfig port = Chain.port(100 * GBPS).withTelemetry(true).withCsig(CsigConfig.DEFAULT.withWideTpid(0x88B5));
        try (Chain chain = new Chain(Chain.between(port, port))) {
            Paths paths = paths(chain, port.withCsig(CsigConfig.DEFAULT.withWide(true)));
            var random = new SplittableRandom(1);
            var echo = new PathEcho();
            for (int number = 0; number < 5_000; number++) {
                Frame frame = paths.ask(chain.frame(Chain.envelope(LEFT, 0), number, 16), true, number % 2 == 0);
                frame.buffer().putByte(frame.offset() + random.nextInt(12, 44), (byte) random.nextInt());
                frame.truncate(number % 3 == 0 ? random.nextInt(frame.length()) : frame.length());
                paths.take(frame, echo);
                paths.read(frame, new PathReport());
                chain.inject(LEFT, frame);
                chain.run(1);
            }
            chain.run(10);
            assertThat(chain.sinks[RIGHT].frames.stream().filter(Fields::isRoce))
                    .hasSizeGreaterThan(1_000)
                    .allMatch(frame -> new IntegrityCheck().judge(frame) == Integrity.GOOD);
        }
    }

    /** Wireshark knows the service header, and knows the trace option only in IPv6, so it is shown it there. */
    @Test
    void tsharkReadsTheServiceHeaderAndTheTraceOption() throws IOException {
        Needs.programs("tshark");
        byte[] traced;
        try (Chain chain = chain(3_500_000 * Picos.MICROSECOND, 0)) {
            Paths paths = paths(chain, PortConfig.named("nic").withTelemetryHops(4));
            for (int number = 0; number < 3; number++) {
                chain.inject(LEFT, paths.ask(chain.frame(Chain.envelope(LEFT, 26), number, 1024), true, false));
            }
            chain.run(100);
            traced = Chain.bytes(chain.sinks[RIGHT].frames.get(1));
        }
        int optionBytes = 8 + 4 * 24;
        ByteBuffer moved = ByteBuffer.allocate(14 + 40 + 8 + optionBytes)
                .put(traced, 0, 12)
                .putShort((short) 0x86DD);
        moved.putInt(6 << 28)
                .putShort((short) (8 + optionBytes))
                .put((byte) 0)
                .put((byte) 64)
                .put(new byte[32]);
        moved.put(new byte[] {59, (byte) (optionBytes / 8), 1, 0, 0x31, (byte) (optionBytes + 2), 0, traced[14 + 8]});
        moved.put(traced, 14 + 12, optionBytes);

        assertThat(tshark(traced, "nsh.", "version Obit ttl length mdtype nextproto spi si"))
                .isEqualTo("0 0 0x003f 2 2 6 0 255");
        assertThat(tshark(
                        moved.array(),
                        "ipv6.opt.ioam.trace.",
                        "ns nodelen flag.o remlen node.tss node.nsdata node.qdepth node.nsdata_wide"))
                .isEqualTo(
                        "1 6 0 6 0x00000003,0x00000003,0x00000003 0x%08x,0x%08x,0x%08x 0x%08x,0x%08x,0x%08x 0x%016x,0x%016x,0x%016x"
                                .formatted(13_900_000, 41_100_000, 97_300_000, 1198, 1198, 1198, 1222, 1222, 1222));
        assertThat(tshark(moved.array(), "ipv6.opt.ioam.trace.", "node.tsf")).matches("(0x8000[0-9a-f]{4},?){3}");
    }

    static Paths paths(Chain chain, PortConfig port) {
        return new Paths(port, new Chassis(1, 0, chain.pool(), (_, _, _, _, _, _) -> {}));
    }

    private static Chain chain(long startPs, int lifeInputs) {
        SwitchConfig[] switches = new SwitchConfig[RATES_BPS.length];
        Arrays.setAll(
                switches,
                hop -> Chain.between(
                        Chain.edge(RATES_BPS[Math.max(0, hop - 1)]).withTelemetry(true),
                        Chain.port(RATES_BPS[hop]).withTelemetry(true)));
        return new Chain(startPs, lifeInputs, switches);
    }

    private static long arrivedBy(long atPs, List<Long> leftAtPs, long rateBps, int length) {
        long travelPs = Pacer.durationPs(length + 24, rateBps) - 1 + Chain.DELAY_PS;
        return leftAtPs.stream().filter(startPs -> atPs - startPs >= travelPs).count();
    }

    private static Frame headers(Chain chain, Frame frame) {
        Frame headers = chain.pool().allocate(Headers.length(frame));
        headers.copyFrom(frame);
        chain.pool().release(frame);
        assertThat(headers.reparse().length()).isEqualTo(54 + 140);
        return headers;
    }

    private String tshark(byte[] frame, String prefix, String fields) throws IOException {
        Path file = folder.resolve("one.pcap");
        try (var writer = new PcapWriter(Files.newOutputStream(file))) {
            writer.write(0, new UnsafeBuffer(frame), 0, frame.length, frame.length);
        }
        var command = new ArrayList<>(List.of("tshark", "-r", file.toString(), "-Tfields", "-Eseparator=/s"));
        Stream.of(fields.split(" ", -1)).forEach(field -> command.add("-e" + prefix + field));
        return Command.run(command).orFail().strip();
    }
}
