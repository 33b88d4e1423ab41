package io.sluice.tools.decode;

import static io.sluice.tools.cli.CaptureTools.decode;
import static io.sluice.tools.cli.CaptureTools.fields;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.capture.PcapWriter;
import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.tss.Secret;
import io.sluice.codec.tss.SecureDomain;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.codec.uet.Ses;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.tss.TssConfig;
import io.sluice.engine.nic.tss.TssEndpoint;
import io.sluice.tools.tss.KeyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class DecryptTest {
    private static final SecureDomain SERVER = SecureDomain.of(5, SecureDomain.Mode.SERVER, new Secret(new byte[32]));
    private static final SecureDomain CLUSTER = SecureDomain.of(6, SecureDomain.Mode.CLUSTER, new Secret(new byte[32]));
    private static final String SHOWN = "uet.tss.status uet.pds.type uet.pds.psn uet.crc.status eth.fcs.status";

    @TempDir
    private Path folder;

    @Test
    void filtersAndFieldsSeeWhatTheKeysOpen() throws IOException {
        Path capture = folder.resolve("a.pcap");
        try (PcapWriter out = new PcapWriter(Files.newOutputStream(capture))) {
            UnsafeBuffer frame = sealed(CLUSTER, 1);
            int length = frame.capacity() - 4;
            out.write(0, frame, 0, length + 4, length + 4);
            out.write(0, frame, 0, 70, length);
            frame.putByte(80, (byte) ~frame.getByte(80));
            out.write(0, frame, 0, length, length);
            out.write(0, sealed(SERVER, 2), 0, length, length);
            out.write(0, sealed(SERVER.forClient(IpAddress.parse("10.0.0.1")), 3), 0, length, length);
        }
        Path cluster = folder.resolve("cluster");
        Path server = folder.resolve("server");
        KeyFile.create(cluster, CLUSTER);
        KeyFile.create(server, SERVER);
        assertThat(decode(capture, "--tss-keys", cluster, fields(SHOWN))
                        .orFail()
                        .lines())
                .containsExactly("1\t1,2\t1\t3\t1", "2\t1,2\t1\t2\t", "0\t1\t\t3\t", "2\t1\t\t3\t", "2\t1\t\t3\t");
        assertThat(decode(capture, "--tss-keys", server, "-Y", "uet.pds.psn > 1")
                        .orFail())
                .hasLineCount(2)
                .contains("PSN=2", "PSN=3");
        assertThat(decode(capture, "--tss-keys", cluster).orFail()).containsOnlyOnce("[Bad ICV]");
        assertThat(decode(capture, "--tss-keys", cluster, fields("uet.tss.icv")).orFail())
                .isEqualTo(decode(capture, fields("uet.tss.icv")).orFail())
                .isNotBlank();
        assertThat(decode(capture, "-Y", "uet.pds.psn").orFail()).isEmpty();
    }

    /** A request, followed by its FCS. */
    private static UnsafeBuffer sealed(SecureDomain domain, int psn) {
        Frame frame = new SlabPool(1 << 24).allocate(200);
        Envelope envelope = new Envelope().macs(2, 4).ip(IpAddress.parse("10.0.0.1"), IpAddress.parse("10.0.0.2"));
        FrameBuilder builder = new FrameBuilder()
                .uet(frame.buffer(), frame.offset(), envelope, Pds.RUD_REQUEST, Ses.STANDARD_REQUEST, 0, false);
        builder.pds(new PdsRequest()).psn(psn);
        builder.finish();
        assertThat(new TssEndpoint(TssConfig.ephemeral(domain)).seal(frame)).isTrue();
        int length = frame.layout().end();
        UnsafeBuffer bytes = new UnsafeBuffer(new byte[length + 4]);
        bytes.putBytes(0, frame.buffer(), frame.offset(), length);
        CRC32 fcs = new CRC32();
        fcs.update(bytes.byteArray(), 0, length);
        bytes.putInt(length, (int) fcs.getValue(), LITTLE_ENDIAN);
        return bytes;
    }
}
