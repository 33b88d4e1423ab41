package io.sluice.engine.nic.roce;

import static io.sluice.codec.roce.Opcode.READ_RESPONSE_FIRST;
import static io.sluice.codec.roce.Opcode.READ_RESPONSE_LAST;
import static io.sluice.codec.roce.Opcode.READ_RESPONSE_MIDDLE;
import static io.sluice.codec.roce.Opcode.READ_RESPONSE_ONLY;
import static io.sluice.codec.roce.Opcode.WRITE_ONLY;
import static io.sluice.engine.nic.roce.Script.ACK;
import static io.sluice.engine.nic.roce.Script.MTU;
import static io.sluice.engine.nic.verbs.Status.BAD_RESP_ERR;
import static io.sluice.engine.nic.verbs.Status.LOC_LEN_ERR;
import static io.sluice.engine.nic.verbs.Status.LOC_PROT_ERR;
import static io.sluice.engine.nic.verbs.Status.LOC_QP_OP_ERR;
import static io.sluice.engine.nic.verbs.Status.RETRY_EXC_ERR;
import static io.sluice.engine.nic.verbs.Status.RNR_RETRY_EXC_ERR;
import static io.sluice.engine.nic.verbs.Status.SUCCESS;
import static io.sluice.engine.nic.verbs.Status.WR_FLUSH_ERR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.roce.Psn;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequesterTest {
    /** Just over the script's timeout. */
    private static final int TIMEOUT_US = 1049;

    @Test
    void segmentsAcrossTheWrapWithinItsWindow() {
        try (var s = new Script(Service.RC, roce -> roce.withSendWindow(4), peer -> peer.withSendPsn(Psn.MASK))) {
            s.post(s.send(5 * MTU + 1))
                    .expect("SEND First 16777215", "SEND Middle 0!", "SEND Middle 1", "SEND Middle 2!");
            s.receive(s.ack(0, ACK)).expect("SEND Middle 3", "SEND Last 4!").completed();
            assertThat(s.pair.acknowledgedBytes()).isEqualTo(2 * MTU);
            assertThat(s.pair.waitingFor()).isEqualTo("an answer to PSN 1 for 1000 ns, after 0 retries");
            s.receive(s.ack(5, ACK)).completed().receive(s.ack(4, ACK)).completed(SUCCESS);
            assertThat(s.pair.acknowledgedBytes()).isEqualTo(5 * MTU + 1);
            s.await(10 * TIMEOUT_US).expect();
        }
    }

    @Test
    void goesBackUntilItsRetriesAreSpent() {
        try (var s = new Script(Service.RC, roce -> roce, peer -> peer.withRetries(2))) {
            s.post(s.send(2 * MTU), s.send(1)).expect("SEND First 0", "SEND Last 1!", "SEND Only 2!");
            s.receive(s.ack(1, 0x60)).expect("SEND Last 1!", "SEND Only 2!");
            s.await(TIMEOUT_US - 3).expect().await(1).expect("SEND Last 1!", "SEND Only 2!");
            s.await(TIMEOUT_US).expect().completed(RETRY_EXC_ERR, WR_FLUSH_ERR);
            s.post(s.send(1)).completed(WR_FLUSH_ERR);
        }
    }

    @Test
    void timesOutOnALinkThatIsDownButNeverWithTimeoutZero() {
        try (var s = new Script()) {
            s.nic.onLink(s.link.nowPs(), 0, false);
            s.post(s.send(1)).await(8 * TIMEOUT_US).completed(RETRY_EXC_ERR);
        }
        try (var s = new Script(Service.RC, roce -> roce, peer -> peer.withTimeout(0))) {
            s.post(s.send(1)).await(100_000_000).expect("SEND Only 0!").completed();
        }
    }

    @Test
    void waitsOutAnRnrNakAndTheSequenceNakThatSoftRoceAdds() {
        try (var s = new Script(
                Service.RC, roce -> roce, peer -> peer.withRnrRetries(1).withRetries(0))) {
            s.post(s.send(1)).expect("SEND Only 0!");
            s.receive(s.ack(0, 0x2C), s.ack(0, 0x60))
                    .await(638)
                    .expect()
                    .await(1)
                    .expect("SEND Only 0!");
            s.receive(s.ack(0, 0x60)).expect().receive(s.ack(0, 0x2C)).completed(RNR_RETRY_EXC_ERR);
        }
    }

    @ParameterizedTest
    @CsvSource({"0,655360", "1,10", "2,20", "3,30", "4,40", "5,60", "12,640", "15,1920", "30,327680", "31,491520"})
    void rnrWaitsAreThoseOfTheTable(int code, long microseconds) {
        assertThat(Retries.rnrWaitPs(code)).isEqualTo(microseconds * Picos.MICROSECOND);
    }

    @ParameterizedTest
    @CsvSource({"0x61,9", "0x62,10", "0x63,11", "0x64,7", "0x40,7"})
    void fatalNaksHaveTheirUsualNumbers(int syndrome, int number) {
        try (var s = new Script()) {
            Status status = Stream.of(Status.values())
                    .filter(each -> each.number() == number)
                    .findAny()
                    .orElseThrow();
            s.post(s.send(1), s.send(1), s.send(1))
                    .await(1)
                    .receive(s.ack(1, syndrome))
                    .completed(SUCCESS, status, WR_FLUSH_ERR);
        }
    }

    @Test
    void asksOnceForTheRestOfAReadAndTakesSoftRocesOpcodes() {
        try (var s = new Script()) {
            s.post(s.fetch(3 * MTU), s.send(1)).expect("READ Request 0! 768", "SEND Only 3!");
            s.receive(s.packet(READ_RESPONSE_FIRST, 0, MTU), s.packet(READ_RESPONSE_LAST, 2, MTU), s.ack(3, ACK));
            s.expect("READ Request 1! 512", "SEND Only 3!").completed();
            s.receive(s.packet(READ_RESPONSE_MIDDLE, 1, MTU), s.packet(READ_RESPONSE_LAST, 2, MTU))
                    .completed(SUCCESS, SUCCESS);
            assertThat(s.counter("implied_nak_seq_err")).isEqualTo(1);
        }
    }

    @Test
    void keepsToItsDepthAndCutsLongReads() {
        try (var s = new Script(Service.RC, roce -> roce.withSendWindow(2), peer -> peer.withInitiatorDepth(1))) {
            s.post(s.fetch(2 * MTU + 1)).expect("READ Request 0! 512");
            s.receive(s.packet(READ_RESPONSE_FIRST, 0, MTU)).expect();
            s.receive(s.packet(READ_RESPONSE_LAST, 1, MTU)).expect("READ Request 2! 1");
            s.receive(s.packet(READ_RESPONSE_ONLY, 2, 4)).completed(BAD_RESP_ERR);
            assertThat(s.isUntouchedFrom(2 * MTU)).isTrue();
        }
    }

    @Test
    void localErrorsCompleteInTheirTurn() {
        try (var s = new Script()) {
            s.post(s.send(1), s.send(s.memory.capacity() + 1), s.send(1))
                    .expect("SEND Only 0!")
                    .completed();
            s.receive(s.ack(0, ACK)).expect().completed(SUCCESS, LOC_PROT_ERR, WR_FLUSH_ERR);
        }
        try (var s = new Script()) {
            s.post(s.fetch(4)).await(1);
            s.nic.memory().deregister(s.region);
            s.receive(s.packet(READ_RESPONSE_ONLY, 0, 4)).completed(LOC_PROT_ERR);
            assertThat(s.isUntouchedFrom(0)).isTrue();
        }
        try (var s = new Script(Service.UC, roce -> roce, peer -> peer)) {
            s.post(s.send(1), s.fetch(1)).expect("UC SEND Only 0").completed(SUCCESS, LOC_QP_OP_ERR);
        }
        try (var s = new Script(Service.UD, roce -> roce, peer -> peer)) {
            s.post(s.send(MTU + 1), s.send(1).to(5), s.send(1))
                    .expect("UD SEND Only 0")
                    .completed(LOC_LEN_ERR, LOC_QP_OP_ERR, SUCCESS);
        }
    }

    @Test
    void selectiveRepeatSendsOnlyTheGaps() {
        try (var s = new Script(roce -> roce.withRecovery(RoceConfig.Recovery.SELECTIVE_REPEAT))) {
            Function<Integer, Script.Packet> holds = psn -> s.ack(1, 0x60).with(p -> {
                p.msn = psn;
                p.edit = bth -> bth.reservedAfterAckRequest(0x40);
            });
            s.post(s.send(5 * MTU))
                    .expect("SEND First 0", "SEND Middle 1", "SEND Middle 2", "SEND Middle 3", "SEND Last 4!");
            s.receive(holds.apply(2), holds.apply(4)).expect("SEND Middle 1!", "SEND Middle 3!");
            s.post(s.fetch(3 * MTU), s.send(1)).expect("READ Request 5! 768", "SEND Only 8!");
            s.receive(holds.apply(5), holds.apply(8)).expect("SEND Middle 1!", "SEND Middle 3!");
            s.receive(s.packet(READ_RESPONSE_FIRST, 5, MTU), s.packet(READ_RESPONSE_LAST, 7, MTU))
                    .expect("READ Request 6! 256");
            s.receive(s.packet(READ_RESPONSE_ONLY, 6, MTU)).completed(SUCCESS, SUCCESS);
        }
    }

    @Test
    void carriesOnWhenThePoolHasFramesAgain() {
        try (var s = new Script()) {
            s.link.starved = true;
            s.post(s.send(1)).receive(s.packet(WRITE_ONLY, 0, 4)).await(150).expect();
            s.link.starved = false;
            s.await(100);
            assertThat(s.link.sent).map(Script::describe).containsExactlyInAnyOrder("ACK 0", "SEND Only 0!");
        }
    }

    @Test
    void refusesImpossibleConnections() {
        try (var s = new Script()) {
            var config = QueuePairConfig.of(Service.RC, s.completions);
            QueuePair fresh = s.nic.createQueuePair(config);
            assertThatThrownBy(() -> s.nic.createQueuePair(config.withNumber(0x11)))
                    .hasMessageContaining("exists");
            assertThatThrownBy(() -> s.pair.connect(Peer.of(Script.PEER, 5))).hasMessageContaining("already");
            assertThatThrownBy(() -> fresh.connect(Peer.of(Script.PEER, 5).withMtu(1500)))
                    .hasMessageContaining("not 1500");
            assertThatThrownBy(() -> fresh.connect(Peer.of(IpAddress.parse("fd00::1"), 5)))
                    .hasMessageContaining("no address");
            fresh.post(s.send(1));
            s.completed(LOC_QP_OP_ERR);
        }
    }
}
