package io.sluice.engine.nic.roce;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.capture.CaptureReader;
import io.sluice.codec.capture.PcapWriter;
import io.sluice.codec.frame.Network;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Icrc;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Reth;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.RouterConfig;
import io.sluice.engine.nic.Sent;
import io.sluice.engine.nic.TwoNics;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The transport against Soft-RoCE's captures and tshark. */
class WireTest {
    private static final int MEMORY_BITS = 20;

    /** Guest A's requests go to our responder, with only their keys and addresses changed. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "rc-send",
                "rc-send-multi",
                "rc-write",
                "rc-write-multi",
                "rc-write-jumbo",
                "rc-write-imm",
                "rc-read",
                "rc-read-multi",
                "rc-fetch-add",
                "rc-cmp-swap",
                "rping",
                "ipv6-rc-send",
                "ipv6-rping",
                "vlan-rc-send",
                "loss-write-nak.b",
                "loss-send-timeout.b",
                "loss-ack.b",
                "loss-read-response.b",
                "loss-atomic-ack.b",
                "loss-random.b",
                "loss-bad-icrc.b",
                "spurious-retransmit.b"
            })
    void softRocesRequestsDrawSoftRocesReplies(String name) throws IOException {
        List<Sent> frames = read(name);
        var requests = frames.stream()
                .filter(frame ->
                        frame.bytes()[11] == 1 && Opcode.isRequest(bth(frame).opcode()))
                .toList();
        var replies = frames.stream()
                .filter(frame ->
                        frame.bytes()[11] == 2 && Opcode.isResponse(bth(frame).opcode()))
                .toList();
        Sent first = requests.getFirst();
        IpAddress client = address(first, true);
        NicConfig config = TwoNics.config(address(first, false) + (client.isIpv4() ? "/24" : "/64"))
                .withMac(0x02_00_00_00_00_02L)
                .withVlan(name.startsWith("vlan") ? 100 : 0)
                .withRoce(RoceConfig.DEFAULT.withSendsCnps(false))
                .withNeighbours(List.of(new RouterConfig.Neighbour(client, 0x02_00_00_00_00_01L)));
        try (var link = new TwoNics(0, config, TwoNics.config("10.0.0.2/24"))) {
            link.filter = _ -> null;
            MemoryRegion region = link.a.memory().register(new UnsafeBuffer(new byte[2 << MEMORY_BITS]), Access.ALL);
            QueuePair pair = link.a.createQueuePair(QueuePairConfig.of(Service.RC, link.a.createCompletionQueue(512))
                    .withNumber(bth(first).destinationQp()));
            pair.connect(Peer.of(client, bth(replies.getFirst()).destinationQp())
                    .withReceivePsn(bth(first).psn())
                    .withMtu(name.endsWith("jumbo") ? 4096 : 1024));
            for (Sent request : requests) {
                pair.post(new WorkRequest().receive(region, 0, 8192));
                link.deliver(0, aimedAt(region, request));
                link.runFor(Picos.MICROSECOND);
            }
            boolean resumes = name.startsWith("loss-read");
            assertThat(link.sent)
                    .map(frame -> summary(frame, resumes))
                    .isEqualTo(replies.stream()
                            .map(frame -> summary(frame, resumes))
                            .toList());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "10.0.0.,/24,false,eth:ethertype:ip:udp:infiniband",
        "fd00::,/64,false,eth:ethertype:ipv6:udp:infiniband",
        "10.0.0.,/24,true,eth:ethertype:infiniband"
    })
    void tsharkReadsEveryOperation(String host, String subnet, boolean version1, String layers, @TempDir Path folder)
            throws IOException {
        Needs.programs("tshark");
        RoceConfig roce = RoceConfig.DEFAULT.withVersion1(version1);
        Path file = folder.resolve("roce.pcap");
        try (var link = new TwoNics(
                        0,
                        TwoNics.config(host + 1 + subnet).withRoce(roce),
                        TwoNics.config(host + 2 + subnet).withRoce(roce));
                var writer = new PcapWriter(Files.newOutputStream(file))) {
            MemoryRegion near = link.a.memory().register(new UnsafeBuffer(new byte[4096]), Access.ALL);
            MemoryRegion far = link.b.memory().register(new UnsafeBuffer(new byte[4096]), Access.ALL);
            QueuePair[] rc = link.connect(Service.RC);
            QueuePair[] ud = link.connect(Service.UD);
            rc[1].post(new WorkRequest().receive(far, 0, 0));
            for (WorkRequest request : List.of(
                    new WorkRequest()
                            .write(near, 0, 1025, far.address() + 64, far.key())
                            .immediate(0x01020304),
                    new WorkRequest().compareSwap(near, 0, far.address(), far.key(), 0, 7),
                    new WorkRequest().fetchAdd(near, 0, far.address(), far.key(), 2),
                    new WorkRequest().read(near, 0, 6, far.address(), far.key()),
                    new WorkRequest().read(near, 0, 6, 8, far.key()))) {
                rc[0].post(request);
                link.runFor(20 * Picos.MICROSECOND);
            }
            ud[0].post(new WorkRequest().send(near, 0, 3));
            link.runFor(20 * Picos.MICROSECOND);
            for (Sent frame : link.sent.stream().filter(Sent::isRdma).toList()) {
                writer.write(0, frame.buffer(), 0, frame.wireLength(), frame.wireLength());
            }
        }
        var command = new ArrayList<>(
                List.of("tshark", "-r", file.toString(), "-oip.check_checksum:TRUE", "-Tfields", "-Eoccurrence=f"));
        command.addAll(List.of(
                "-Y", "!_ws.malformed && !(ip.checksum.status == 0) && frame.protocols contains \"" + layers + "\""));
        Stream.of(
                        "bth.opcode bth.destqp bth.psn bth.padcnt bth.a reth.va reth.dmalen immdt atomiceth.swapdt atomiceth.cmpdt aeth.syndrome aeth.msn atomicacketh.origremdt deth.q_key deth.srcqp"
                                .split(" ", -1))
                .forEach(field -> command.add("-einfiniband." + field));
        assertThat(Command.run(command)
                        .orFail()
                        .lines()
                        .map(line -> line.strip().replaceAll("\\s+", " ").replaceAll("0x0+", "0x")))
                .containsExactly(
                        "6 0x11 0 0 0 0x100001040 1025",
                        "9 0x11 1 3 1 01020304",
                        "17 0x11 1 0 0 31 1",
                        "19 0x11 2 0 1 0x100001000 7 0",
                        "18 0x11 2 0 0 31 2 0",
                        "20 0x11 3 0 1 0x100001000 2 0",
                        "18 0x11 3 0 0 31 3 7",
                        "12 0x11 4 0 1 0x100001000 6",
                        "16 0x11 4 2 0 31 4",
                        "12 0x11 5 0 1 0x8 6",
                        "17 0x11 5 0 0 98 4",
                        "100 0x12 0 1 0 0x11111111 0x12");
    }

    /** The BTH and the AETH in hex, with the length. Soft-RoCE goes on with a resumed READ where we start afresh. */
    private static String summary(Sent frame, boolean readsResume) {
        Bth bth = bth(frame);
        int headers = Bth.LENGTH + (Opcode.aethOffset(bth.opcode()) == Opcode.ABSENT ? 0 : Aeth.LENGTH);
        return readsResume
                ? bth.psn() + " " + bth.payloadLength(frame.layout().end() - bth.offset())
                : HexFormat.of().formatHex(frame.bytes(), bth.offset(), bth.offset() + headers) + " "
                        + frame.wireLength();
    }

    private static Sent aimedAt(MemoryRegion region, Sent request) {
        Bth bth = bth(request);
        int offset = Math.max(Opcode.rethOffset(bth.opcode()), Opcode.atomicEthOffset(bth.opcode()));
        if (offset != Opcode.ABSENT) {
            // An AtomicETH starts as a RETH does.
            var reth = new Reth();
            reth.wrap(request.buffer(), bth.offset() + offset, request.wireLength());
            reth.virtualAddress(region.address() + (reth.virtualAddress() & ((1 << MEMORY_BITS) - 1)))
                    .remoteKey(region.key());
            new Icrc().store(request.buffer(), 0, request.layout());
        }
        return request;
    }

    private static IpAddress address(Sent frame, boolean source) {
        int at = frame.layout().networkOffset();
        if (frame.layout().has(Network.IPV4)) {
            return IpAddress.ofIpv4(
                    frame.buffer().getInt(at + (source ? Ipv4.SOURCE_OFFSET : Ipv4.DESTINATION_OFFSET), BIG_ENDIAN));
        }
        at += source ? Ipv6.SOURCE_OFFSET : Ipv6.DESTINATION_OFFSET;
        return new IpAddress(
                frame.buffer().getLong(at, BIG_ENDIAN), frame.buffer().getLong(at + Long.BYTES, BIG_ENDIAN));
    }

    private static Bth bth(Sent frame) {
        var bth = new Bth();
        bth.wrap(frame.buffer(), frame.layout().rdmaOffset(), frame.wireLength());
        return bth;
    }

    /** The RC packets of a capture. */
    private static List<Sent> read(String name) throws IOException {
        var frames = new ArrayList<Sent>();
        try (var reader = CaptureReader.open(Needs.shared("captures/softroce/" + name + ".pcap"))) {
            while (reader.next()) {
                Sent frame = Sent.whole(new byte[reader.storedLength()]);
                reader.buffer().getBytes(reader.offset(), frame.bytes());
                if (frame.isRdma() && Opcode.transport(bth(frame).opcode()) == Opcode.RC) {
                    frames.add(frame);
                }
            }
        }
        return frames;
    }
}
