package io.sluice.tools.decode;

import static io.sluice.tools.cli.CaptureTools.decode;
import static io.sluice.tools.cli.CaptureTools.fields;
import static io.sluice.tools.cli.CaptureTools.tshark;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.capture.PcapWriter;
import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.path.Csig;
import io.sluice.codec.path.HopTrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class PathHeadersTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thePacketIsSeenBehindATagAndATrace(boolean wide) throws IOException {
        Path capture = capture(Csig.compareAndReplace(Csig.start(wide, 2), 21, 37));
        assertThat(decode(
                                capture,
                                fields(
                                        "csig.type csig.value csig.locator csig.frozen ioam.hop.queued_bytes ioam.hop.rate_kbps infiniband.bth.destqp infiniband.invariant.crc.status"))
                        .orFail())
                .isEqualTo("2\t21\t37\t0\t100,200\t1000,2000\t0x000009\t1\n");
    }

    @Test
    void theServiceHeaderReadsAsInTshark() throws IOException {
        Path capture = capture(Csig.NONE);
        List<String> shown = fields("nsh.ttl nsh.length nsh.mdtype nsh.nextproto nsh.spi nsh.si");
        assertThat(decode(capture, shown).orFail())
                .isEqualTo(tshark(capture, shown))
                .contains("255");
    }

    private Path capture(long tag) throws IOException {
        UnsafeBuffer plain = new UnsafeBuffer(new byte[200]);
        int length = new FrameBuilder().cnp(plain, 0, new Envelope().macs(2, 4).ipv4(1, 2), 9);
        UnsafeBuffer frame = new UnsafeBuffer(new byte[400]);
        int trace = 14 + (tag == Csig.NONE ? 0 : Csig.length(tag));
        int ip = trace + HopTrace.lengthFor(3);
        frame.putBytes(0, plain, 0, 12);
        if (tag != Csig.NONE) {
            Csig.write(frame, 12, tag);
        }
        frame.putShort(trace - 2, (short) HopTrace.ETHER_TYPE, BIG_ENDIAN);
        HopTrace hops = new HopTrace();
        hops.wrap(frame, trace, ip);
        hops.start(HopTrace.COLLECTING, 3, true).add(1_000_000, 0, 0, 100);
        hops.add(2_000_000, 0, 0, 200);
        frame.putBytes(ip, plain, 14, length - 14);
        Path file = folder.resolve("a.pcap");
        try (PcapWriter out = new PcapWriter(Files.newOutputStream(file))) {
            out.write(0, frame, 0, ip + length - 14, ip + length - 14);
        }
        return file;
    }
}
