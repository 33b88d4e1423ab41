package io.sluice.engine.switching;

import static io.sluice.engine.switching.Packet.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sluice.codec.roce.Opcode;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.DropReason;
import io.sluice.engine.config.Depth;
import io.sluice.engine.config.EcnConfig;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.PriorityConfig;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.Remark;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PriorityCounter;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QosTest {
    private static SwitchConfig slowEgress() {
        return Rig.with(Rig.ports(2), 1, port -> port.withRateBps(Rig.GBPS));
    }

    @Test
    void aShapedPortSpacesFramesByTheirTimeOnTheWire() {
        try (var rig = new Rig(slowEgress()).learned()) {
            IntStream.range(0, 20).forEach(psn -> rig.receive(0, write(0, 1).psn(psn)));
            rig.after(Picos.SECOND);
            // 1,058 bytes, and 24 of FCS, preamble and gap.
            assertThat(rig.sent)
                    .extracting(Rig.Sent::atPs)
                    .isEqualTo(LongStream.range(0, 20)
                            .mapToObj(i -> Rig.START + i * 8_656_000)
                            .toList());
        }
    }

    @Test
    void strictGoesFirstAndTheRestShareByWeightWhateverTheirFrameSizes() {
        var qos = QosConfig.ROCE
                .mapping(1, 10)
                .withPriority(1, PriorityConfig.LOSSY.withWeight(75))
                .withPriority(0, PriorityConfig.LOSSY.withWeight(25));
        try (var rig = new Rig(slowEgress().withQos(qos)).learned()) {
            IntStream.range(0, 90)
                    .forEach(i -> rig.receive(0, write(0, 1).tos(0, 0).payload(4000)));
            IntStream.range(0, 1500)
                    .forEach(i -> rig.receive(0, write(0, 1).tos(10, 0).payload(200)));
            IntStream.range(0, 5).forEach(i -> rig.receive(0, write(0, 1).tos(48, 0)));
            rig.after(4 * Picos.MILLISECOND);

            assertThat(rig.take(1).subList(1, 6)).extracting(Packet::dscp).containsOnly(48);
            double ratio = (double) rig.count(1, PriorityCounter.TX_BYTES, 1)
                    / (double) rig.count(1, PriorityCounter.TX_BYTES, 0);
            assertThat(ratio).isCloseTo(3, withinPercentage(6));
        }
    }

    @Test
    void aPortCanTrustPcpInsteadOfDscp() {
        try (var rig = new Rig(Rig.with(
                Rig.ports(2), 0, port -> port.withTrust(PortConfig.Trust.PCP).withDefaultPriority(1)))) {
            rig.receive(0, write(0, 1).vlan(7, 5));
            rig.receive(0, write(0, 1));
            rig.receive(1, write(1, 0).vlan(7, 5));
            assertThat(rig.decisions).extracting(Rig.Decided::priority).containsExactly(5, 1, 3);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void remarkingChangesRoceButNotCnpsOrOtherTraffic(boolean ipv6) {
        var remarks = List.of(new Remark(Remark.Match.ROCE, 26, true, 3));
        try (var rig = new Rig(Rig.with(Rig.ports(2), 0, port -> port.withRemarks(remarks)))) {
            Packet cnp = write(0, 1)
                    .ipv6(ipv6)
                    .opcode(Opcode.CNP)
                    .payload(0)
                    .tos(48, 0)
                    .build();
            Packet uet = write(0, 1).ipv6(ipv6).uet().tos(0, 0).build();
            rig.receive(0, write(0, 1).ipv6(ipv6).tos(0, 0).vlan(9, 0));
            rig.receive(0, write(0, 1).ipv6(ipv6).tos(0, 3));
            rig.receive(0, cnp);
            rig.receive(0, uet);
            assertThat(rig.take(1))
                    .containsExactly(
                            write(0, 1).ipv6(ipv6).vlan(9, 3).build(),
                            write(0, 1).ipv6(ipv6).tos(26, 3).build(),
                            cnp,
                            uet);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void marksEctFramesByTheQueueBehindThem(boolean ipv6) {
        var step = new EcnConfig(Depth.ofBytes(5000), Depth.ofBytes(5000), 1);
        var qos = QosConfig.ROCE.withPriority(
                3, QosConfig.ROCE.priorities().get(3).withEcn(step));
        try (var rig = new Rig(slowEgress().withQos(qos)).learned()) {
            IntStream.range(0, 10)
                    .forEach(psn ->
                            rig.receive(0, write(0, 1).ipv6(ipv6).psn(psn).tos(26, psn == 2 ? 0 : 2)));
            rig.after(Picos.SECOND);

            var packets = rig.take(1);
            assertThat(packets).extracting(Packet::ecn).containsExactly(2, 3, 0, 3, 3, 2, 2, 2, 2, 2);
            assertThat(packets.get(1))
                    .isEqualTo(write(0, 1).ipv6(ipv6).psn(1).tos(26, 3).build());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void markingMaySpareTheLastHop(boolean lastHop) {
        var step = new EcnConfig(Depth.ofBytes(0), Depth.ofBytes(0), 1, false);
        var config = slowEgress();
        config = config.withPorts(config.ports().stream()
                        .map(port -> port.withLastHop(lastHop))
                        .toList())
                .withQos(QosConfig.ROCE.withPriority(
                        3, QosConfig.ROCE.priorities().get(3).withEcn(step)));
        try (var rig = new Rig(config).learned()) {
            IntStream.range(0, 3)
                    .forEach(psn -> rig.receive(0, write(0, 1).psn(psn).tos(26, 2)));
            rig.after(Picos.SECOND);

            assertThat(rig.take(1)).extracting(Packet::ecn).containsExactly(2, lastHop ? 2 : 3, 2);
        }
    }

    @Test
    void aLossyQueueDropsAtItsLimitAndAPortWithoutRoomHoldsItsFrames() {
        try (var rig = new Rig(Rig.ports(2), 0).learned()) {
            IntStream.range(0, 500)
                    .forEach(psn -> rig.receive(0, write(0, 1).tos(0, 0).psn(psn)));
            assertThat(rig.count(1, DropReason.QUEUE_FULL)).isEqualTo(500 - 400_000 / 1058);

            rig.engine.onRoom(rig.nowPs, 1, 3);
            assertThat(rig.take(1)).extracting(Packet::psn).containsExactly(0, 1, 2);
        }
    }

    @Test
    void uetIsTrimmedWhereItWouldBeDropped() throws IOException {
        var config = Rig.with(slowEgress().withQos(QosConfig.UET), 1, port -> port.withLastHop(true));
        try (var rig = new Rig(config).learned()) {
            IntStream.range(0, 70)
                    .forEach(psn -> rig.receive(
                            0,
                            write(0, 1)
                                    .uet()
                                    .tos(0, 2)
                                    .payload(4096)
                                    .ipv6(psn == 69)
                                    .psn(psn)));
            rig.receive(0, write(0, 1).uet().tos(32, 2).payload(4096));
            rig.receive(0, write(0, 1).tos(0, 2).payload(4096));
            rig.after(Picos.SECOND);

            var packets = rig.take(1);
            var trimmed = packets.stream().filter(packet -> packet.dscp() == 16).toList();
            assertThat(packets).hasSize(70);
            assertThat(rig.count(1, DropReason.QUEUE_FULL)).isEqualTo(2);
            // One is on the wire, and 59 of 4,198 bytes fit the 250 KB queue.
            assertThat(trimmed)
                    .extracting(packet -> packet.view(
                                    new PdsRequest(), packet.layout().rdmaOffset())
                            .psn())
                    .isEqualTo(IntStream.range(60, 70).boxed().toList());
            assertThat(packets.indexOf(trimmed.getLast())).isLessThan(12);
            assertThat(Tshark.fields(
                            trimmed.subList(8, 10),
                            "frame.len ip.len ip.checksum.status ip.dsfield.ecn ipv6.plen ipv6.tclass.ecn udp.length"))
                    .containsExactly("98 84 1 2 4164", "118 64 2 4164");
        }
    }
}
