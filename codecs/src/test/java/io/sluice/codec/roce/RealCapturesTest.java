package io.sluice.codec.roce;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.Fields;
import io.sluice.codec.Frames;
import io.sluice.codec.Header;
import io.sluice.codec.Tshark;
import io.sluice.codec.capture.CaptureReader;
import io.sluice.codec.capture.LinkType;
import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.ethernet.MacAddress;
import io.sluice.codec.ethernet.MacControl;
import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.frame.FrameFault;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.roce.cm.CmConfirmation;
import io.sluice.codec.roce.cm.CmDreq;
import io.sluice.codec.roce.cm.CmRej;
import io.sluice.codec.roce.cm.CmRep;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every Ethernet frame of the captures from real NICs, Soft-RoCE and other sources. */
class RealCapturesTest {
    private static final List<Path> FILES = new ArrayList<>();
    private static final Map<String, byte[]> FRAMES = new LinkedHashMap<>();
    private static final Map<String, byte[]> ROCE = new LinkedHashMap<>();
    private static final String DAMAGED = "loss-bad-icrc.b.pcap frame 41";

    private final Icrc icrc = new Icrc();

    @BeforeAll
    static void load() throws IOException {
        try (Stream<Path> files = Files.walk(Needs.shared("captures"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".pcap"))
                    .sorted()
                    .toList()) {
                load(file);
            }
        }
        assertThat(ROCE).hasSizeGreaterThanOrEqualTo(5407).containsKey(DAMAGED);
    }

    private static void load(Path file) throws IOException {
        try (CaptureReader reader = CaptureReader.open(file)) {
            if (reader.captureInterface().linkType() != LinkType.ETHERNET || file.endsWith("snaplen_cut.pcap")) {
                return;
            }
            FILES.add(file);
            while (reader.next()) {
                String name = file.getFileName() + " frame " + reader.frameNumber();
                byte[] frame = Frames.bytes(reader.buffer(), reader.offset(), reader.storedLength());
                FRAMES.put(name, frame);
                if (Frames.layout(frame).transport() == Transport.ROCE) {
                    ROCE.put(name, frame);
                }
            }
        }
    }

    @Test
    void fieldsEqualTsharks(@TempDir Path folder) {
        Needs.programs("mergecap");
        Path merged = folder.resolve("all.pcapng");
        List<String> merge = new ArrayList<>(List.of("mergecap", "-a", "-w", merged.toString()));
        FILES.forEach(file -> merge.add(file.toString()));
        Command.run(merge).orFail();
        List<Map<String, String>> rows =
                new ArrayList<>(Tshark.read(merged, WiresharkNames.all()).reversed());
        assertThat(rows).hasSize(FRAMES.size());
        FRAMES.forEach((name, frame) -> WiresharkNames.compare(frame, rows.removeLast(), name));
    }

    @Test
    void noFrameIsFaulty() {
        FRAMES.forEach((name, frame) ->
                assertThat(Frames.layout(frame).fault()).as(name).isEqualTo(FrameFault.NONE));
    }

    @Test
    void onlyTheDamagedFrameHasABadIcrc() {
        assertThat(ROCE.keySet())
                .filteredOn(name -> !icrc.verify(new UnsafeBuffer(ROCE.get(name)), 0, Frames.layout(ROCE.get(name))))
                .containsExactly(DAMAGED);
    }

    @Test
    void roceFramesAreRebuiltFromTheirFields() throws ReflectiveOperationException {
        for (Map.Entry<String, byte[]> entry : ROCE.entrySet()) {
            byte[] original = entry.getValue();
            int same = original.length - (entry.getKey().equals(DAMAGED) ? Icrc.LENGTH : 0);
            assertThat(Arrays.copyOf(rebuild(original), same))
                    .as(entry.getKey())
                    .isEqualTo(Arrays.copyOf(original, same));
        }
    }

    /** Headers go through getters and setters, checksums are computed, and only payload and private data are copied. */
    private byte[] rebuild(byte[] original) throws ReflectiveOperationException {
        byte[] copy = new byte[original.length];
        FrameLayout layout = Frames.layout(original);
        int payload = 0;
        for (Header header : Dissection.headers(original)) {
            Header target = Frames.view(header.getClass().getConstructor().newInstance(), copy, header.offset());
            Fields.copy(header, target);
            if (target instanceof Ipv4 ip) {
                ip.updateChecksum();
            }
            payload = header.offset() + opaqueFrom(header);
        }
        new UnsafeBuffer(copy).putShort(layout.networkOffset() - Short.BYTES, (short) layout.etherType(), BIG_ENDIAN);
        System.arraycopy(original, payload, copy, payload, layout.end() - Icrc.LENGTH - payload);
        icrc.store(new UnsafeBuffer(copy), 0, Frames.layout(copy));
        return copy;
    }

    private static int opaqueFrom(Header header) {
        return switch (header) {
            case CmRep _ -> CmRep.PRIVATE_DATA_OFFSET;
            case CmRej _ -> CmRej.INFORMATION_OFFSET;
            case CmDreq _ -> CmDreq.PRIVATE_DATA_OFFSET;
            case CmConfirmation _ -> CmConfirmation.PRIVATE_DATA_OFFSET;
            default -> header.length();
        };
    }

    @Test
    void ourCnpIsAConnectX4s() throws IOException {
        byte[] real = Frames.read(Needs.shared("captures/public/roce/hw_cnp_connectx4lx.pcap"))
                .getFirst();
        Envelope envelope = new Envelope()
                .macs(MacAddress.parse("7c:fe:90:64:3b:32"), MacAddress.parse("e4:1d:2d:ab:2b:c2"))
                .ip(IpAddress.parse("10.0.17.1"), IpAddress.parse("10.0.18.1"))
                .trafficClass(TrafficClass.of(48, TrafficClass.ECT_0))
                .identification(0x718C)
                .sourcePort(0);
        byte[] ours = new byte[envelope.length() + Cnp.LENGTH];
        UnsafeBuffer buffer = new UnsafeBuffer(ours);
        new FrameBuilder().cnp(buffer, 0, envelope, 0x118);
        assertThat(ours).isEqualTo(real);

        buffer.setMemory(envelope.length(), Cnp.LENGTH - Icrc.LENGTH, (byte) 0x55);
        Cnp.write(buffer, envelope.length(), Bth.DEFAULT_PARTITION_KEY, 0x118);
        assertThat(ours).isEqualTo(real);
    }

    @Test
    void pauseFramesAreThoseOfARealSwitch() throws IOException {
        List<byte[]> real = Frames.read(Needs.shared("captures/public/dcb/pause_with_fcs.pcap"));
        assertThat(real)
                .map(frame ->
                        Frames.view(new MacControl(), frame, Ethernet.LENGTH).pauseQuanta())
                .containsExactly(0, 65535);
        byte[] ours = new byte[MacControl.FRAME_LENGTH];
        new MacControl()
                .writePauseFrame(
                        new UnsafeBuffer(ours),
                        0,
                        Frames.view(new Ethernet(), real.getLast(), 0).source(),
                        65535);
        assertThat(real.getLast()).startsWith(ours);
    }
}
