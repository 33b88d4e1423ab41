package io.sluice.engine.switching;

import static io.sluice.engine.switching.Packet.pfc;
import static io.sluice.engine.switching.Packet.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.ethernet.MacControl;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.DropReason;
import io.sluice.engine.Signal;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.WatchdogConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PriorityCounter;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("ConstantOverflow") // The clock is meant to wrap.
class PauseTest {
    /** At the 10 Gbit/s that a port without a rate counts as. */
    private static final long QUANTUM_PS = 51_200;

    @Test
    void obeysPfcForOnePriorityUntilItsTimeIsUp() {
        try (var rig = new Rig(Rig.ports(2)).learned()) {
            rig.receive(1, pfc(3, 10_000));
            rig.receive(1, pfc(0, 10_000));
            rig.receive(0, write(0, 1));
            rig.receive(0, write(0, 1).tos(0, 0));
            assertThat(rig.takeOne(1).dscp()).isZero();

            rig.after(Picos.SECOND);
            assertThat(rig.sent).extracting(Rig.Sent::atPs).containsExactly(Rig.START + 10_000 * QUANTUM_PS);
            assertThat(rig.count(1, PriorityCounter.RX_PAUSE_DURATION, 3)).isEqualTo(512);
            assertThat(rig.count(1, PortCounter.RX_PAUSE_IGNORED)).isOne();
        }
    }

    @Test
    void aHeldPauseOutlastsAStallButNotALostResume() {
        try (var rig = new Rig(Rig.ports(2).withReactionPs(5 * Picos.MILLISECOND)).learned()) {
            rig.receive(1, pfc(3, 0xFFFF));
            rig.engine.onSignal(rig.nowPs, 1, Signal.of(Signal.HOLD_PAUSES, 0, 0, 0xFF));
            rig.receive(1, pfc(3, 0xFFFF));
            rig.receive(0, write(0, 1));
            rig.receive(0, write(0, 1).tos(0, 0));
            rig.after(Picos.SECOND);

            assertThat(rig.sent)
                    .extracting(Rig.Sent::atPs)
                    .containsExactly(Rig.START, Rig.START + 100 * Picos.MILLISECOND);
            assertThat(rig.count(1, PortCounter.PAUSE_STORMS)).isZero();
        }
    }

    @Test
    void aRealPauseFrameStopsEverythingAndZeroResumes() throws IOException {
        var real = Captures.read("public/dcb/pause_with_fcs");
        try (var rig = new Rig(Rig.ports(2)).learned()) {
            rig.receive(1, real.get(1));
            rig.receive(0, write(0, 1));
            rig.receive(0, write(0, 1).tos(48, 0));
            assertThat(rig.sent).isEmpty();

            rig.receive(1, real.get(0));
            assertThat(rig.take(1)).extracting(Packet::dscp).containsExactly(48, 26);
        }
    }

    @ParameterizedTest
    @CsvSource({"PFC, 0x0101 0x0008 65535, 0x0101 0x0008 0", "PAUSE, 0x0001 65535, 0x0001 0"})
    void pausesRepeatsAndResumesInFramesThatTsharkReads(PortConfig.FlowControl mode, String pause, String resume)
            throws IOException {
        try (var rig = new Rig(Rig.with(Rig.ports(2), 0, port -> port.withFlowControl(mode)), 0).learned()) {
            IntStream.range(0, 400_000 / 1058).forEach(i -> rig.receive(0, write(0, 1)));
            assertThat(rig.sent).isEmpty();
            rig.receive(0, write(0, 1));
            rig.after(Picos.MILLISECOND);
            rig.engine.onRoom(rig.nowPs, 1, 1000);
            rig.after(Picos.SECOND);

            assertThat(Tshark.fields(
                            rig.take(0),
                            "macc.opcode macc.cbfc.enbv macc.cbfc.pause_time.c3 macc.pause_time _ws.expert"))
                    .containsExactly(pause, pause, resume);
            assertThat(rig.count(0, PriorityCounter.TX_PAUSE_DURATION, 3)).isEqualTo(1000);
        }
    }

    @Test
    void aFloodedLosslessFrameIsChargedOnceUntilItsLastCopyLeaves() {
        try (var rig = new Rig(Rig.ports(4), 0)) {
            rig.receive(0, write(0, 9));
            for (int port : List.of(2, 3, 1)) {
                assertThat(rig.count(0, PriorityCounter.RX_BUFFER_BYTES, 3)).isEqualTo(1058);
                rig.engine.onRoom(rig.nowPs, port, 1);
            }
            assertThat(rig.count(0, PriorityCounter.RX_BUFFER_BYTES, 3)).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"DROP, 1, 0, 300", "FORWARD, 1, 300, 0", "ALERT, 1, 0, 0", "OFF, 0, 0, 0"})
    void theWatchdogBreaksAStormAndRestoresTheQueueAfterIt(
            WatchdogConfig.Action action, int storms, int sent, int dropped) {
        try (var rig = new Rig(Rig.ports(2).withWatchdog(WatchdogConfig.DEFAULT.withAction(action))).learned()) {
            for (int ms = 0; ms < 300; ms++) {
                assertThat(rig.count(1, PortCounter.PAUSE_STORMS)).isEqualTo(ms < 200 ? 0 : storms);
                rig.receive(1, pfc(3, 0xFFFF));
                rig.receive(0, write(0, 1));
                rig.after(Picos.MILLISECOND);
            }
            assertThat(rig.take(1)).hasSize(sent);
            assertThat(rig.count(1, DropReason.PAUSE_STORM)).isEqualTo(dropped);

            rig.after(199 * Picos.MILLISECOND);
            assertThat(rig.count(1, PortCounter.PAUSE_STORMS_RESTORED)).isEqualTo(storms);
            rig.sent.clear();
            rig.receive(1, pfc(3, 100));
            rig.receive(0, write(0, 1));
            assertThat(rig.sent).isEmpty();
            rig.after(100 * QUANTUM_PS);
            assertThat(rig.take(1)).hasSize(1);
        }
    }

    @Test
    void pausesThatLetUpAreNoStorm() {
        try (var rig = new Rig(Rig.ports(2)).learned()) {
            for (int ms = 1; ms <= 1000; ms++) {
                rig.receive(1, pfc(3, ms % 150 == 0 ? 0 : 0xFFFF));
                rig.receive(0, write(0, 1));
                rig.after(Picos.MILLISECOND);
            }
            assertThat(rig.count(1, PortCounter.PAUSE_STORMS)).isZero();
        }
    }

    @Test
    void aLinkThatGoesDownFreesItsQueueAndResumesTheSender() {
        try (var rig = new Rig(Rig.ports(2), 0).learned()) {
            IntStream.range(0, 390).forEach(i -> rig.receive(0, write(0, 1)));
            rig.engine.onLink(rig.nowPs, 1, false);

            assertThat(rig.count(1, DropReason.LINK_DOWN)).isEqualTo(390);
            assertThat(rig.take(0))
                    .extracting(packet -> packet.view(new MacControl(), 14).quanta(3))
                    .containsExactly(0xFFFF, 0);
        }
    }
}
