package io.sluice.engine.nic.roce;

import static io.sluice.codec.roce.Opcode.ATOMIC_WRITE;
import static io.sluice.codec.roce.Opcode.COMPARE_SWAP;
import static io.sluice.codec.roce.Opcode.FETCH_ADD;
import static io.sluice.codec.roce.Opcode.RC;
import static io.sluice.codec.roce.Opcode.READ_REQUEST;
import static io.sluice.codec.roce.Opcode.SEND_FIRST;
import static io.sluice.codec.roce.Opcode.SEND_LAST;
import static io.sluice.codec.roce.Opcode.SEND_ONLY;
import static io.sluice.codec.roce.Opcode.SEND_ONLY_WITH_INVALIDATE;
import static io.sluice.codec.roce.Opcode.UC;
import static io.sluice.codec.roce.Opcode.UD;
import static io.sluice.codec.roce.Opcode.WRITE_FIRST;
import static io.sluice.codec.roce.Opcode.WRITE_LAST;
import static io.sluice.codec.roce.Opcode.WRITE_LAST_WITH_IMMEDIATE;
import static io.sluice.codec.roce.Opcode.WRITE_MIDDLE;
import static io.sluice.codec.roce.Opcode.WRITE_ONLY;
import static io.sluice.codec.roce.Opcode.hasPayload;
import static io.sluice.engine.nic.roce.Script.MTU;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.roce.Psn;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.Sent;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

class ResponderTest {
    @Test
    void naksAGapOnceAndAcknowledgesDuplicates() {
        try (var s = new Script()) {
            s.receive(s.packet(WRITE_ONLY, 1, 4), s.packet(WRITE_ONLY, 2, 4)).expect("NAK 0x60 0");
            assertThat(s.isUntouchedFrom(0)).isTrue();
            s.receive(s.packet(WRITE_ONLY, 0, 4)).expect("ACK 0");
            s.receive(s.packet(WRITE_ONLY, 2, 4)).expect("NAK 0x60 1");
            s.receive(s.packet(WRITE_FIRST, 0, MTU).length(999)).expect("ACK 0");
            assertThat(s.isUntouchedFrom(4)).isTrue();
            assertThat(s.counter("out_of_sequence")).isEqualTo(2);
            assertThat(s.counter("duplicate_request")).isEqualTo(1);
        }
    }

    @Test
    void staysSilentBehindAnRnrNak() {
        try (var s = new Script()) {
            s.receive(s.packet(SEND_ONLY, 0, 4), s.packet(SEND_ONLY, 1, 4)).expect("NAK 0x2c 0");
            s.post(s.buffer(4))
                    .receive(s.packet(SEND_ONLY, 0, 4))
                    .expect("ACK 0")
                    .completed(Status.SUCCESS);
            s.receive(s.packet(WRITE_FIRST, 1, MTU).length(MTU + 1), s.packet(WRITE_LAST_WITH_IMMEDIATE, 2, 1))
                    .expect("NAK 0x2c 2");
            s.post(s.buffer(0))
                    .receive(s.packet(WRITE_LAST_WITH_IMMEDIATE, 2, 1))
                    .expect("ACK 2")
                    .completed(Status.SUCCESS);
        }
    }

    @Test
    void refusesWhatTheKeyDoesNotAllow() {
        for (int opcode : new int[] {WRITE_ONLY, READ_REQUEST, FETCH_ADD, COMPARE_SWAP}) {
            Function<Script, Script.Packet> request =
                    s -> s.packet(opcode, 0, opcode == WRITE_ONLY ? 8 : 0).length(8);
            refuses(0x62, s -> request.apply(s).with(p -> p.key ^= 1));
            refuses(0x62, s -> request.apply(s).with(p -> p.address -= 8));
            refuses(0x62, s -> request.apply(s).with(p -> p.address += s.memory.capacity()));
            refuses(0x62, s -> request.apply(s).with(p -> p.address = -8));
            refuses(
                    0x62,
                    s -> request.apply(s).with(p -> {
                        var rights = EnumSet.allOf(Access.class);
                        rights.remove(
                                opcode == WRITE_ONLY
                                        ? Access.REMOTE_WRITE
                                        : opcode == READ_REQUEST ? Access.REMOTE_READ : Access.REMOTE_ATOMIC);
                        MemoryRegion other = s.nic.memory().register(s.memory, rights);
                        p.key = other.key();
                        p.address = other.address();
                    }));
        }
        refuses(0x62, s -> s.packet(WRITE_FIRST, 0, MTU).length(s.memory.capacity() + 1));
    }

    @Test
    void refusesInvalidRequests() {
        refuses(0x61, s -> s.packet(WRITE_ONLY, 0, 8).length(4));
        refuses(0x61, s -> s.packet(WRITE_ONLY, 0, 8).length(0));
        refuses(0x61, s -> s.packet(WRITE_ONLY, 0, 8).length(12));
        refuses(0x61, s -> s.packet(WRITE_ONLY, 0, MTU + 4));
        refuses(0x61, s -> s.packet(WRITE_FIRST, 0, MTU));
        refuses(0x61, s -> s.packet(WRITE_FIRST, 0, MTU - 4).length(999));
        refuses(0x61, s -> s.packet(WRITE_FIRST, 0, MTU).length(-4));
        refuses(0x61, s -> s.packet(WRITE_MIDDLE, 0, MTU));
        refuses(0x61, s -> s.packet(SEND_LAST, 0, 4));
        refuses(0x61, s -> s.packet(SEND_ONLY_WITH_INVALIDATE, 0, 4));
        refuses(0x61, s -> s.packet(ATOMIC_WRITE, 0, 8));
        refuses(0x61, s -> s.packet(0x1F, 0, 0));
        refuses(0x61, s -> s.packet(READ_REQUEST, 0, 4));
        refuses(0x61, s -> s.packet(FETCH_ADD, 0, 0).with(p -> p.address += 4));
    }

    @Test
    void refusesAMessageThatGoesWrongAfterItsStart() {
        for (int[] next : new int[][] {
            {WRITE_LAST, 8}, {WRITE_LAST, 0}, {WRITE_MIDDLE, MTU}, {SEND_LAST, 4}, {WRITE_ONLY, 4}, {READ_REQUEST, 0}
        }) {
            try (var s = new Script()) {
                s.receive(s.packet(WRITE_FIRST, 0, MTU).length(MTU + 4), s.packet(next[0], 1, next[1]))
                        .expect("NAK 0x61 1");
                assertThat(s.isUntouchedFrom(MTU)).isTrue();
            }
        }
    }

    @Test
    void stopsAtARegionThatGoesInMidMessage() {
        try (var s = new Script()) {
            s.receive(s.packet(WRITE_FIRST, 0, MTU).length(MTU + 4));
            s.nic.memory().deregister(s.region);
            s.receive(s.packet(WRITE_LAST, 1, 4)).expect("NAK 0x62 1");
            assertThat(s.isUntouchedFrom(MTU)).isTrue();
        }
        try (var s = new Script()) {
            s.receive(s.read(0, 3 * MTU));
            s.nic.memory().deregister(s.region);
            s.expect("READ Response First 0", "NAK 0x62 1");
        }
        try (var s = new Script()) {
            s.post(s.buffer(999)).receive(s.packet(SEND_FIRST, 0, MTU));
            s.nic.memory().deregister(s.region);
            s.receive(s.packet(SEND_LAST, 1, 4)).expect("NAK 0x63 1").completed(Status.LOC_PROT_ERR);
            assertThat(s.isUntouchedFrom(MTU)).isTrue();
        }
    }

    @Test
    void aShortBufferFailsBothEnds() {
        try (var s = new Script()) {
            s.post(s.buffer(3), s.buffer(9)).receive(s.packet(SEND_ONLY, 0, 4)).expect("NAK 0x61 0");
            s.completed(Status.LOC_LEN_ERR, Status.WR_FLUSH_ERR);
            assertThat(s.isUntouchedFrom(0)).isTrue();
        }
    }

    @Test
    void emptyRequestsNeedNoKey() {
        try (var s = new Script()) {
            s.receive(
                    s.packet(WRITE_ONLY, 0, 0).with(p -> p.key = 0),
                    s.read(1, 0).with(p -> p.key = 0));
            s.expect("ACK 0", "READ Response Only 1");
        }
    }

    @Test
    void ignoresStrangers() {
        List<Consumer<Script.Packet>> changes = List.of(
                p -> p.envelope.ip(IpAddress.parse("10.0.0.3"), IpAddress.parse("10.0.0.1")),
                p -> p.envelope.grh(Script.PEER, IpAddress.parse("10.0.0.1")),
                p -> p.edit = bth -> bth.partitionKey(0x8001),
                p -> p.edit = bth -> bth.destinationQp(0x99),
                p -> p.edit = bth -> bth.version(1),
                p -> p.edit = bth -> bth.opcode(UC | WRITE_ONLY));
        try (var s = new Script()) {
            changes.forEach(change -> s.receive(s.packet(WRITE_ONLY, 0, 4).with(change)));
            Sent damaged = s.packet(WRITE_ONLY, 0, 4).build();
            damaged.bytes()[72] = 0;
            s.link.deliver(0, damaged);
            s.expect();
            assertThat(s.isUntouchedFrom(0)).isTrue();
            assertThat(s.nic.portCounters().drops()).isEqualTo(changes.size() + 1);
            assertThat(List.of(s.counter("bad_pkey"), s.counter("rx_icrc_encapsulated")))
                    .containsOnly(1L);
            s.receive(s.packet(WRITE_ONLY, 0, 4).with(p -> p.edit = bth -> bth.partitionKey(0x7FFF)))
                    .expect("ACK 0");
        }
    }

    @Test
    void answersInOrderEvenWhenItRefuses() {
        try (var s = new Script()) {
            s.receive(
                    s.read(0, 3 * MTU),
                    s.packet(WRITE_ONLY, 3, 4),
                    s.read(4, 1),
                    s.packet(WRITE_ONLY, 5, 4).with(p -> p.key = 0));
            s.pair.close();
            s.expect(
                    "READ Response First 0",
                    "READ Response Middle 1",
                    "READ Response Last 2",
                    "READ Response Only 4",
                    "NAK 0x62 5");
        }
    }

    @Test
    void repeatsReadsAndAtomicsThatItRemembers() {
        try (var s = new Script(Service.RC, roce -> roce, peer -> peer.withResponderResources(2))) {
            s.receive(s.packet(FETCH_ADD, 0, 0), s.read(1, 3 * MTU));
            s.expect(
                    "Atomic Acknowledge 0 was 0",
                    "READ Response First 1",
                    "READ Response Middle 2",
                    "READ Response Last 3");
            s.receive(s.packet(FETCH_ADD, 0, 0), s.read(2, 2 * MTU).with(p -> p.address += MTU));
            s.expect("Atomic Acknowledge 0 was 0", "READ Response First 2", "READ Response Last 3");
            s.receive(s.read(2, 3 * MTU).with(p -> p.address += MTU), s.read(2, MTU), s.read(0, 8))
                    .expect();
            s.receive(s.packet(FETCH_ADD, 4, 0), s.packet(FETCH_ADD, 0, 0)).expect("Atomic Acknowledge 4 was 5");
            assertThat(s.memory.getLong(0, LITTLE_ENDIAN)).isEqualTo(10);
        }
    }

    @Test
    void refusesMoreReadsThanAgreed() {
        try (var s = new Script(Service.RC, roce -> roce, peer -> peer.withResponderResources(1))) {
            s.receive(s.read(0, 2 * MTU), s.read(2, 1))
                    .expect("READ Response First 0", "READ Response Last 1", "NAK 0x61 2");
        }
    }

    @Test
    void delayedAcksMergeAndOutliveTheQueuePair() {
        try (var s = new Script(roce -> roce.withAckDelayPs(5 * Picos.MICROSECOND))) {
            s.receive(s.packet(WRITE_ONLY, 0, 4), s.packet(WRITE_ONLY, 1, 4))
                    .await(3)
                    .expect();
            s.pair.close();
            s.await(1).expect("ACK 1");
        }
    }

    @Test
    void theReorderBufferWaitsForLatePacketsWithinItsBounds() {
        try (var s = new Script(
                roce -> roce.withRecovery(RoceConfig.Recovery.REORDER).withReorderPackets(2))) {
            s.receive(s.packet(WRITE_LAST, 2, 4), s.packet(WRITE_MIDDLE, 1, MTU))
                    .await(90)
                    .expect();
            s.receive(s.packet(WRITE_FIRST, 0, MTU).length(2 * MTU + 4))
                    .await(200)
                    .expect("ACK 2");
            s.receive(s.packet(WRITE_ONLY, 4, 4)).await(98).expect().await(1).expect("NAK 0x60 3");
            s.receive(s.packet(WRITE_ONLY, 3, 4)).expect("ACK 4");
            s.receive(s.packet(WRITE_ONLY, 6, 4), s.packet(WRITE_ONLY, 7, 4), s.packet(WRITE_ONLY, 8, 4))
                    .expect("NAK 0x60 5");
            assertThat(s.counter("reorder_overflow")).isEqualTo(1);
        }
    }

    @Test
    void selectiveRepeatNamesWhatItHolds() {
        try (var s = new Script(roce -> roce.withRecovery(RoceConfig.Recovery.SELECTIVE_REPEAT))) {
            s.receive(s.packet(WRITE_ONLY, 1, 4), s.packet(WRITE_ONLY, 3, 4))
                    .expect("NAK 0x60 0 holds 1", "NAK 0x60 0 holds 3");
            s.receive(s.packet(WRITE_ONLY, 0, 4)).expect("ACK 1");
        }
    }

    @Test
    void unreliableConnectionsDropABrokenMessage() {
        try (var s = new Script(Service.UC, roce -> roce, peer -> peer)) {
            s.post(s.buffer(999), s.buffer(999));
            s.receive(s.packet(UC | SEND_FIRST, 0, MTU), s.packet(UC | SEND_LAST, 2, 4))
                    .completed();
            s.receive(
                    s.packet(UC | WRITE_ONLY, 3, 4).with(p -> p.key = 0),
                    s.packet(UC | SEND_ONLY, 9, 4),
                    s.packet(UC | SEND_ONLY, 9, 4));
            s.expect().completed(Status.SUCCESS);
            s.receive(s.packet(UC | SEND_ONLY, 0xF0_0000, 4)).completed(Status.SUCCESS);
        }
    }

    @Test
    void datagramsNeedTheirKeyAndNameTheirSource() {
        try (var s = new Script(Service.UD, roce -> roce, peer -> peer)) {
            Script.Packet good = s.packet(UD | SEND_ONLY, 7, 5).with(p -> p.key = 0x1111_1111);
            s.post(s.buffer(4), s.buffer(5))
                    .receive(s.packet(UD | SEND_ONLY, 0, 4))
                    .completed();
            s.receive(good).completed(Status.LOC_LEN_ERR).receive(good).expect();
            Completion done = s.completions.poll();
            assertThat(List.of(done.source(), done.sourceQueuePair(), done.length()))
                    .containsExactly(Script.PEER, Script.PEER_QP, 5L);
        }
    }

    /** Packets with a good ICRC and anything else, to a NIC whose one open window lies in the middle of its memory. */
    @Test
    void randomPacketsTouchOnlyWhatTheyMay() {
        long placed = 0;
        for (int seed = 0; seed < Integer.getInteger("seeds", 1000); seed++) {
            var random = new SplittableRandom(seed);
            int kind = random.nextInt(5);
            var recovery = List.of(RoceConfig.Recovery.values()).get(seed % 3);
            Service service = kind == 0 ? Service.UC : kind == 1 ? Service.UD : Service.RC;
            try (var s = new Script(
                    service,
                    roce -> roce.withRecovery(recovery)
                            .withSendWindow(4)
                            .withCongestion(RoceFaultsTest.anyControls(random.split())),
                    peer -> peer)) {
                s.nic.memory().deregister(s.region);
                MemoryRegion window = s.nic.memory().register(new UnsafeBuffer(s.memory, 0, 1024), Access.ALL);
                s.post(
                        new WorkRequest().receive(window, 0, 600),
                        new WorkRequest().send(window, 0, kind == 1 ? 9 : 600));
                if (service == Service.RC) {
                    s.post(
                            new WorkRequest().read(window, 512, 512, 0, 0),
                            new WorkRequest().fetchAdd(window, 1016, 0, 0, 1));
                }
                for (int i = 0; i < 30 && !s.pair.hasFailed(); i++) {
                    s.link.deliver(0, randomPacket(s, window, kind == 0 ? UC : kind == 1 ? UD : RC, random));
                    s.await(random.nextInt(8) == 0 ? 400 : random.nextInt(2));
                }
                assertThat(s.isUntouchedFrom(1024)).isTrue();
                assertThat(s.link.sent).allMatch(sent -> sent.layout().isSound());
                placed += s.counter("rx_data_packets");
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("seed " + seed, failure);
            }
        }
        assertThat(placed).isGreaterThan(100);
    }

    private static Sent randomPacket(Script s, MemoryRegion window, int transport, SplittableRandom random) {
        int opcode = random.nextInt(10) == 0 ? random.nextInt(256) : transport | random.nextInt(0x15);
        int[] sizes = {0, 4, 8, MTU, MTU, 2 * MTU, random.nextInt(600)};
        int bytes = hasPayload(opcode) || random.nextInt(20) == 0 ? sizes[random.nextInt(sizes.length)] : 0;
        var packet = s.packet(
                opcode, random.nextInt(10) == 0 ? random.nextInt(1 << 24) : Psn.add(random.nextInt(8), -1), bytes);
        packet.key = transport == UD ? 0x1111_1111 : window.key();
        packet.address = window.address() + 8L * random.nextInt(-2, 130);
        packet.length = random.nextBoolean()
                ? bytes
                : random.nextInt(9) == 0 ? random.nextInt() : sizes[random.nextInt(sizes.length)];
        packet.syndrome = new int[] {Script.ACK, Script.ACK, 0x60, 0x60, 0x21, random.nextInt(256)}[random.nextInt(6)];
        packet.msn = random.nextInt(8);
        packet.envelope.trafficClass(104 + random.nextInt(4));
        packet.edit = bth -> bth.reservedAfterAckRequest(random.nextInt(128));
        Sent sent = packet.build();
        return random.nextInt(20) == 0
                ? Sent.whole(Arrays.copyOf(sent.bytes(), random.nextInt(sent.bytes().length)))
                : sent;
    }

    private static void refuses(int syndrome, Function<Script, Script.Packet> request) {
        try (var s = new Script()) {
            s.post(s.buffer(999)).receive(request.apply(s)).expect("NAK 0x%x 0".formatted(syndrome));
            s.completed(Status.WR_FLUSH_ERR).receive(s.packet(WRITE_ONLY, 0, 4)).expect();
            assertThat(s.isUntouchedFrom(0)).isTrue();
        }
    }
}
