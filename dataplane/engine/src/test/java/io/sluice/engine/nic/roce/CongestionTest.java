package io.sluice.engine.nic.roce;

import static io.sluice.codec.roce.Opcode.CNP;
import static io.sluice.codec.roce.Opcode.READ_RESPONSE_FIRST;
import static io.sluice.codec.roce.Opcode.WRITE_FIRST;
import static io.sluice.codec.roce.Opcode.WRITE_LAST;
import static io.sluice.codec.roce.Opcode.WRITE_MIDDLE;
import static io.sluice.engine.nic.roce.Script.ACK;
import static io.sluice.engine.nic.roce.Script.MTU;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.frame.TrafficClass;
import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.control.Controls;
import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.Loss;
import io.sluice.congestion.control.Need;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.Sent;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CongestionTest {
    /** A full packet of the script, and how long it takes at 1 Gbit/s with its framing. */
    private static final int PACKET = MTU + 58;

    private static final long PACKET_PS = (PACKET + 24) * 8_000L;

    private final List<String> events = new ArrayList<>();

    @Test
    void marksDrawCnpsAtTheIntervalAfterTheDelay() {
        try (var s = new Script(roce -> roce.withCnpIntervalPs(50 * Picos.MICROSECOND)
                .withCnpDelayPs(3 * Picos.MICROSECOND)
                .withCnpDscp(40))) {
            long startPs = s.link.nowPs();
            for (int psn = 0; psn < 6; psn++) {
                s.receive(marked(s.packet(psn == 0 ? WRITE_FIRST : WRITE_MIDDLE, psn, MTU)
                                .length(9999)))
                        .await(12);
            }
            s.receive(marked(s.ack(0, ACK))).await(500).expect("CNP 0", "CNP 0", "CNP 0");
            assertThat(s.link.sent)
                    .map(cnp -> (cnp.atPs() - startPs) / Picos.MICROSECOND)
                    .containsExactly(3L, 53L, 103L);
            Sent cnp = s.link.sent.getFirst();
            assertThat(TrafficClass.get(cnp.buffer(), 0, cnp.layout()))
                    .isEqualTo(TrafficClass.of(40, TrafficClass.ECT_0));
            assertThat(HexFormat.of().formatHex(cnp.bytes(), 42, 70))
                    .isEqualTo("8100ffff4000007700000000" + "00".repeat(16));
        }
    }

    @Test
    void aCnpSlowsRequestsAndReadResponses() {
        for (boolean reads : new boolean[] {false, true}) {
            try (var s = new Script(roce -> roce.withCongestion(control(CongestionControl.UNLIMITED)))) {
                s.receive(s.packet(CNP, 0, 0));
                (reads ? s.receive(s.read(0, 5 * MTU)) : s.post(s.send(5 * MTU))).await(50);
                assertThat(s.link.sent.get(3).atPs() - s.link.sent.get(1).atPs())
                        .isEqualTo(2 * PACKET_PS);
            }
        }
    }

    @Test
    void aWindowHoldsPacketsBackAndHearsOfEach() {
        try (var s = new Script(roce -> roce.withCongestion(control(2 * PACKET, Need.ECN_ECHO)))) {
            s.post(s.send(4 * MTU)).expect("SEND First 0!", "SEND Middle 1!");
            s.receive(s.ack(0, ACK).with(p -> p.edit = bth -> bth.becn(true))).expect("SEND Middle 2!");
            s.receive(s.ack(1, 0x60)).expect("SEND Middle 1!", "SEND Middle 2!").receive(s.ack(2, ACK));
            assertThat(events)
                    .containsExactly("acked 314 left 314 rtt 1000 marked", "GAP 628 left 0", "acked 628 left 0 rtt 0");
        }
    }

    @Test
    void aWindowGovernsReadsAtTheRequester() {
        try (var s = new Script(roce -> roce.withAckInterval(2).withCongestion(control(2 * PACKET, Need.ECN_ECHO)))) {
            s.post(s.fetch(4 * MTU)).expect("READ Request 0! 512");
            s.receive(marked(s.packet(READ_RESPONSE_FIRST, 0, MTU))).expect("READ Request 2! 512");
            assertThat(events).containsExactly("acked 314 left 314 rtt 1000 marked");
        }
    }

    @Test
    void echoedMarksReplaceCnps() {
        try (var s = new Script(roce -> roce.withCongestion(control(PACKET, Need.ECN_ECHO)))) {
            s.receive(
                    s.packet(WRITE_FIRST, 0, MTU).length(3 * MTU),
                    marked(s.packet(WRITE_MIDDLE, 1, MTU)),
                    s.packet(WRITE_LAST, 2, MTU));
            s.await(500).expect("ACK 0", "ACK 1 BECN", "ACK 2");
        }
    }

    private static Script.Packet marked(Script.Packet packet) {
        return packet.with(p -> p.envelope.trafficClass(107));
    }

    /** Has a fixed window, and falls to 1 Gbit/s at a CNP. */
    private Controls control(long windowBytes, Need... needs) {
        var control = new CongestionControl() {
            private long rateBps = UNLIMITED;

            @Override
            public void onCnp(long nowPs) {
                rateBps = 1_000_000_000;
            }

            @Override
            public void onAck(long nowPs, Feedback ack) {
                events.add("acked %d left %d rtt %d%s"
                        .formatted(
                                ack.ackedBytes(),
                                ack.inFlightBytes(),
                                ack.rttPs() / 1000,
                                ack.isMarked() ? " marked" : ""));
            }

            @Override
            public void onLoss(long nowPs, Loss how, int bytes, long inFlightBytes) {
                events.add(how + " " + bytes + " left " + inFlightBytes);
            }

            @Override
            public long rateBps(long nowPs) {
                return rateBps;
            }

            @Override
            public long windowBytes() {
                return windowBytes;
            }
        };
        return new Controls() {
            @Override
            public CongestionControl create(Connection connection) {
                return control;
            }

            @Override
            public Set<Need> needs() {
                return Set.of(needs);
            }
        };
    }
}
