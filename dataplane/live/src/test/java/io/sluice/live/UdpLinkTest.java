package io.sluice.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.Signal;
import io.sluice.engine.frame.FramePool;
import io.sluice.engine.frame.Integrity;
import io.sluice.live.config.Threading;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Two nodes on loopback, and a node against envelopes written out by hand. */
@ParameterizedClass
@EnumSource(Threading.class)
class UdpLinkTest {
    private static final HexFormat HEX = HexFormat.of();

    private final Threading threading;
    private LiveNode<Probe> listener;
    private Probe ear;

    UdpLinkTest(Threading threading) {
        this.threading = threading;
    }

    @BeforeEach
    void listen() {
        listener = LiveNode.start(Probe.config(threading, "udp:0"), Probe::new);
        ear = Probe.of(listener);
    }

    @AfterEach
    void close() {
        Probe.closeAndCheck(listener);
    }

    @Test
    void aStalledReceiverHoldsTheSenderBackAndNothingIsLost() throws Exception {
        Semaphore gate = new Semaphore(0);
        ear.onFrame = gate::acquireUninterruptibly;
        Random random = new Random(1);
        List<Object> sent = new ArrayList<>();
        for (int i = 0; i < 12_000; i++) {
            byte[] frame = new byte[i % 500 == 0 ? FramePool.MAX_FRAME_BYTES : 14 + random.nextInt(3_000)];
            random.nextBytes(frame);
            sent.add(i % 7 == 6 ? Signal.of(Signal.CREDITS_SPENT, 3, 0, i) : frame);
        }
        long urgent = Signal.of(Signal.CREDIT_LIMIT, 3, 9, 9);
        byte[] pause = new byte[13];

        try (LiveNode<Probe> caller = call()) {
            try {
                Probe.send(caller, sent.toArray());
                Eventually.until(
                        "room withheld",
                        () -> Probe.counter(caller, "port_tx_packets") > 0
                                && caller.call((probe, _) -> probe.room) == 0);
                caller.call((probe, nowPs) -> {
                    probe.links.transmitControl(nowPs, 0, probe.frame(pause));
                    probe.links.signal(nowPs, 0, urgent);
                    return null;
                });
            } finally {
                gate.release(Integer.MAX_VALUE);
            }
            List<Object> heard = new ArrayList<>();
            while (heard.size() < sent.size() + 2) {
                heard.add(ear.next());
            }

            assertThat(heard.indexOf(urgent)).isBetween(0, sent.size() / 2);
            heard.removeIf(thing -> Objects.deepEquals(thing, urgent) || Objects.deepEquals(thing, pause));
            assertThat(Arrays.deepEquals(heard.toArray(), sent.toArray())).isTrue();
            assertThat(Probe.counter(listener, "port_rx_drop_tunnel_loss")).isZero();
            Probe.closeAndCheck(caller);
        }
    }

    @Test
    void aPeersPausesAreHeld() throws Exception {
        byte[] pfc = Arrays.copyOf(HEX.parseHex("0180c2000001020000000001880801010008000000000000ffff"), 60);
        try (LiveNode<Probe> caller = call()) {
            Probe.send(caller, (Object) pfc);
            assertThat(ear.next()).isEqualTo(pfc);
            assertThat(ear.next()).isEqualTo(Signal.of(Signal.HOLD_PAUSES, 0, 0, 1 << 3));
        }
    }

    @Test
    void aPeerThatStopsIsSeenAtOnceAndAnotherMayCall() throws Exception {
        for (byte round = 0; round < 2; round++) {
            try (LiveNode<Probe> caller = call()) {
                Probe.send(caller, (Object) new byte[] {round});
                assertThat(ear.next()).isEqualTo(new byte[] {round});
            }
            assertThat(ear.next()).isEqualTo(false);
        }
    }

    @Test
    void lossRepeatsGarbageAndRestartsAreToldApart() throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (DatagramSocket peer = new DatagramSocket(0, loopback);
                DatagramSocket stranger = new DatagramSocket(0, loopback)) {
            send(peer, envelope(7, "00000000", 1, 0));
            DatagramPacket answer = new DatagramPacket(new byte[64], 64);
            peer.setSoTimeout((int) Eventually.LIMIT.toMillis());
            peer.receive(answer);
            String session = HEX.formatHex(answer.getData(), 4, 8);
            assertThat(HEX.formatHex(answer.getData(), 0, 12)).isEqualTo("534c0100" + session + "00000007");

            send(peer, envelope(7, session, 2, 1) + "00010001aa");
            send(peer, envelope(7, session, 5, 4) + "00020001dd");
            send(peer, envelope(7, session, 5, 4) + "00020001dd");
            send(peer, envelope(7, session, 3, 2) + "00010001bb");
            send(stranger, envelope(7, session, 6, 5) + "00010001ee");
            send(peer, "534c02");
            for (String garbage : List.of("", "ffff", "00010002ee", "00090000", "00030001ee", "00")) {
                send(peer, garbage.length() == 0 ? "" : envelope(7, session, 6, 5) + garbage);
            }
            send(peer, envelope(8, session, 1, 0) + "000300088000000000000000");

            assertThat(ear.next()).isEqualTo(true);
            assertThat(ear.next()).isEqualTo(HEX.parseHex("aa"));
            assertThat(ear.next()).isEqualTo(HEX.parseHex("dd"));
            assertThat(ear.lastIntegrity).isEqualTo(Integrity.NOT_CHECKED);
            assertThat(List.of(ear.next(), ear.next(), ear.next())).containsExactly(false, true, Long.MIN_VALUE);
            assertThat(listener.counters().ports().getFirst().values())
                    .containsEntry("port_rx_drop_tunnel_loss", 2L)
                    .containsEntry("port_rx_drop_late", 2L)
                    .containsEntry("port_rx_drop_foreign", 1L)
                    .containsEntry("port_rx_drop_version", 1L)
                    .containsEntry("port_rx_drop_malformed", 6L);
        }
    }

    private LiveNode<Probe> call() throws InterruptedException {
        String spec = "udp:0@" + listener.localAddress(0).getPort();
        LiveNode<Probe> caller = LiveNode.start(Probe.config(threading, spec), Probe::new);
        assertThat(caller.awaitLinks(Eventually.LIMIT)).isTrue();
        assertThat(ear.next()).isEqualTo(true);
        return caller;
    }

    private static String envelope(int session, String peerSession, int messages, int frames) {
        return "534c0100%08x%s%08x%08x%08x%08x%08x".formatted(session, peerSession, messages, frames, 0, 100, 100_000);
    }

    private void send(DatagramSocket socket, String hex) throws IOException {
        socket.send(new DatagramPacket(HEX.parseHex(hex), hex.length() / 2, listener.localAddress(0)));
    }
}
