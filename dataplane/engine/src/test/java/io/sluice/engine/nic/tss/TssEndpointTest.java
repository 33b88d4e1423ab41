package io.sluice.engine.nic.tss;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.tss.Opened;
import io.sluice.codec.tss.Secret;
import io.sluice.codec.tss.SecureDomain;
import io.sluice.codec.tss.SecureDomain.Mode;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.Ses;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.SlabPool;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TssEndpointTest {
    private static final Secret KEY =
            new Secret("0123456789abcdef0123456789abcdef".getBytes(StandardCharsets.US_ASCII));
    private static final Secret OTHER_KEY = new Secret(new byte[32]);
    private static final SecureDomain CLUSTER = SecureDomain.of(5, Mode.CLUSTER, KEY);
    private static final int TSS = 42;

    private final SlabPool pool = new SlabPool(1 << 24);
    private final List<Frame> frames = new ArrayList<>();

    @AfterEach
    void poolIsWhole() {
        frames.forEach(pool::release);
        assertThat(pool.inUse()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.1, 10.0.0.2, 0", "10.0.0.1, 10.0.0.2, 4096", "fd00::1, fd00::2, 77"})
    void whatIsSealedOpensAsItWas(String from, String to, int payload) {
        Frame frame = packet(from, to, payload);
        byte[] clear = bytes(frame);
        assertThat(endpoint(CLUSTER).seal(frame)).isTrue();
        assertThat(frame.layout().isSound()).isTrue();
        assertThat(frame.layout().end()).isEqualTo(clear.length + 28);
        assertThat(endpoint(CLUSTER).open(frame, false)).isEqualTo(Opened.AUTHENTIC);
        assertThat(bytes(frame)).isEqualTo(clear);
        assertThat(endpoint(CLUSTER).open(frame, false)).isEqualTo(Opened.IN_CLEAR);
    }

    @Test
    void noChangedBitIsAccepted() {
        TssEndpoint sender = endpoint(CLUSTER);
        TssEndpoint receiver = endpoint(CLUSTER);
        int tried = 0;
        for (int bit = 26 * 8; bit < (TSS + 12 + 56 + 4 + 16) * 8; bit++) {
            Frame frame = packet("10.0.0.1", "10.0.0.2", 4);
            sender.seal(frame);
            int at = frame.offset() + bit / 8;
            frame.buffer().putByte(at, (byte) (frame.buffer().getByte(at) ^ (1 << (bit % 8))));
            if (frame.reparse().layout().has(Transport.UET)) {
                tried++;
                boolean udpChecksum = bit / 16 == TSS / 2 - 1;
                assertThat(receiver.open(frame, false).isDecrypted())
                        .as("bit %d", bit)
                        .isEqualTo(udpChecksum);
            }
        }
        assertThat(tried).isGreaterThan(800);
    }

    @Test
    void aTrimmedPacketShowsItsHeaderUnverified() {
        for (int kept = 4; kept <= 12 + 56 + 4 + 16; kept++) {
            Frame frame = packet("10.0.0.1", "10.0.0.2", 4);
            byte[] clear = bytes(frame);
            endpoint(CLUSTER).seal(frame);
            frame.buffer().putShort(frame.offset() + 16, (short) (28 + kept), BIG_ENDIAN);
            frame.truncate(TSS + kept);
            assertThat(endpoint(CLUSTER).open(frame.parse(), true))
                    .isEqualTo(kept < 16 ? Opened.MALFORMED : Opened.UNVERIFIED);
            if (kept >= 16) {
                int end = Math.min(TSS + kept - 12, clear.length);
                assertThat(bytes(frame)).hasSize(end).endsWith(Arrays.copyOfRange(clear, 26, end));
            }
        }
    }

    @Test
    void countersRunThroughBlocksAndKeysAndStopAtTheEnd() {
        SecureDomain both = new SecureDomain(5, Mode.CLUSTER, KEY, OTHER_KEY, 0, 0, 16, 0xFF, 0, false);
        ArrayDeque<Long> blocks =
                new ArrayDeque<>(List.of(CounterBlocks.END - 3, -1L, CounterBlocks.END, CounterBlocks.END - 4));
        TssEndpoint sender = new TssEndpoint(new TssConfig(both, 0, 2, blocks::remove));
        TssEndpoint receiver = endpoint(both);
        List<String> seen = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            Frame frame = packet("10.0.0.1", "10.0.0.2", 0);
            if (sender.seal(frame)) {
                seen.add("key" + (bytes(frame)[TSS] & 1) + " " + (tsc(frame, TSS) - CounterBlocks.END));
                assertThat(receiver.open(frame, false)).isEqualTo(Opened.AUTHENTIC);
            } else {
                seen.add("refused");
            }
        }
        assertThat(seen).containsExactly("key0 -3", "key0 -2", "key1 -1", "refused", "refused", "key1 -4");
        Map<String, Long> counters = new HashMap<>();
        sender.report(counters);
        assertThat(counters).containsEntry("tss_sealed", 4L).containsEntry("tss_not_sealed", 2L);
    }

    @Test
    void aServerAndItsClientNeverShareAnIvAndOtherClientsAreShutOut() {
        SecureDomain server = SecureDomain.of(5, Mode.SERVER, KEY);
        SecureDomain client = server.forClient(IpAddress.parse("fd00::2"));
        Frame up = packet("fd00::2", "fd00::1", 0);
        Frame down = packet("fd00::1", "fd00::2", 0);
        Frame other = packet("fd00::3", "fd00::1", 0);
        assertThat(endpoint(client).seal(up)
                        && endpoint(server).seal(down)
                        && endpoint(client).seal(other))
                .isTrue();
        assertThat(tsc(up, TSS + 20)).isNotEqualTo(tsc(down, TSS + 20));
        assertThat(endpoint(server).open(up, false)).isEqualTo(Opened.AUTHENTIC);
        assertThat(endpoint(client).open(down, false)).isEqualTo(Opened.AUTHENTIC);
        assertThat(endpoint(server).open(other, false)).isEqualTo(Opened.BAD_TAG);
        assertThat(endpoint(SecureDomain.of(5, Mode.DIRECT, KEY)).seal(packet("fd00::1", "fd00::2", 0)))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "5, 0, 16, AUTHENTIC",
        "5, 0, 17, OLD_EPOCH",
        "5, 9, 0, AUTHENTIC",
        "5, 65530, 11, OLD_EPOCH",
        "6, 0, 0, NO_KEY"
    })
    void oldEpochsAndOtherDomainsAreRefused(int domain, int sent, int current, Opened expected) {
        Frame frame = packet("10.0.0.1", "10.0.0.2", 0);
        endpoint(new SecureDomain(domain, Mode.CLUSTER, KEY, null, 0, sent, 16, 0, 0, false))
                .seal(frame);
        assertThat(endpoint(new SecureDomain(5, Mode.CLUSTER, KEY, null, 0, current, 16, 0, 0, false))
                        .open(frame, false))
                .isEqualTo(expected);
    }

    @Test
    void keysHaveNoText() {
        assertThat(TssConfig.ephemeral(CLUSTER).toString())
                .contains("key0=(secret)")
                .doesNotContain("0123456789", "303132333");
    }

    private static TssEndpoint endpoint(SecureDomain domain) {
        return new TssEndpoint(TssConfig.ephemeral(domain));
    }

    private Frame packet(String from, String to, int payload) {
        Envelope envelope = new Envelope().macs(2, 4).ip(IpAddress.parse(from), IpAddress.parse(to));
        UnsafeBuffer bytes = new UnsafeBuffer(new byte[5000]);
        FrameBuilder builder =
                new FrameBuilder().uet(bytes, 0, envelope, Pds.RUD_REQUEST, Ses.STANDARD_REQUEST, payload, false);
        for (int i = 0; i < payload; i++) {
            bytes.putByte(builder.payloadOffset() + i, (byte) (i * 7 + 1));
        }
        Frame frame = pool.allocate(builder.finish() + 28);
        frame.buffer().putBytes(frame.offset(), bytes, 0, frame.length());
        frames.add(frame);
        return frame.parse();
    }

    private static long tsc(Frame frame, int tss) {
        return frame.buffer().getLong(frame.offset() + tss + 4, BIG_ENDIAN);
    }

    private static byte[] bytes(Frame frame) {
        byte[] bytes = new byte[frame.layout().end()];
        frame.buffer().getBytes(frame.offset(), bytes);
        return bytes;
    }
}
