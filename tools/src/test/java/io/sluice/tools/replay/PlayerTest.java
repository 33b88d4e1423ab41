package io.sluice.tools.replay;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.roce.Opcode;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Engine;
import io.sluice.engine.Links;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.SlabPool;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The player in virtual time, which starts just before the clock wraps. */
class PlayerTest implements Links, Player.Listener {
    private static final long START_PS = Long.MAX_VALUE - Picos.MILLISECOND;
    private static final long US = 1_000;

    /** The ends of the flow that the ConnectX-4's CNP is for. */
    private static final IpAddress SENDER = IpAddress.parse("10.0.18.1");

    private static final IpAddress RECEIVER = IpAddress.parse("10.0.17.1");
    private static final int NAMED_QP = 0x118;

    private final SlabPool pool = new SlabPool(256 << 20);
    private final Feed feed = new Feed();
    private final List<Sent> sent = new ArrayList<>();
    private Player player;
    private long nowNs;
    private boolean ended;

    private record Sent(long atNs, String frame) {}

    @Test
    void aLateFrameDoesNotDelayTheRest() {
        for (int i = 0; i < 100; i++) {
            put(Cue.Kind.FRAME, i * 100L * US, data(1, i, 0, 8));
        }
        start(false, false, Engine.UNLIMITED_ROOM);
        runTo(950 * US);
        // The thread is away from 1 ms to 1.25 ms, which makes three frames late.
        nowNs = 1_250 * US;
        player.onTick(nowPs());
        finish();
        assertThat(times().subList(9, 14)).containsExactly(900 * US, 1_250 * US, 1_250 * US, 1_250 * US, 1_300 * US);
        assertThat(times().getLast()).isEqualTo(9_900 * US);
        assertThat(player.latenessNs().getValueAtPercentile(97)).isZero();
        assertThat(player.latenessNs().getValueAtPercentile(99)).isBetween(150 * US, 151 * US);
        assertThat(player.latenessNs().getMaxValue()).isBetween(250 * US, 251 * US);
    }

    @Test
    void waitsForTheLinkAndForRoom() {
        List<String> frames =
                IntStream.range(0, 5).mapToObj(i -> data(1, i, 0, 8)).toList();
        for (int i = 0; i < frames.size(); i++) {
            put(Cue.Kind.FRAME, i * US, frames.get(i));
        }
        make(Lab.of(List.of("a"), false, false, null), Plan.ENDLESS);
        player.onRoom(nowPs(), 0, 2);
        runTo(500 * US);
        player.onLink(nowPs(), 0, true);
        runTo(600 * US);
        player.onLink(nowPs(), 0, false);
        player.onRoom(nowPs(), 0, 10);
        runTo(700 * US);
        player.onLink(nowPs(), 0, true);
        finish();
        assertThat(times()).containsExactly(500 * US, 501 * US, 700 * US, 700 * US, 700 * US);
        assertThat(frames()).isEqualTo(frames);
    }

    @Test
    void theDurationEndsAReplayThatIsHeldUp() {
        put(Cue.Kind.FRAME, 0, data(1, 0, 0, 8));
        put(Cue.Kind.FRAME, 0, data(1, 1, 0, 8));
        make(Lab.of(List.of("a"), false, false, null), 50 * US);
        player.onRoom(nowPs(), 0, 1);
        player.onLink(nowPs(), 0, true);
        runTo(50 * US);
        assertThat(ended).isFalse();
        finish();
        assertThat(sent).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPortKeepsItsRateAndTheOrder(boolean obeys) {
        // With framing, 1,250 bytes take 10 us at this rate.
        List<String> frames = IntStream.range(0, 50)
                .mapToObj(i -> data(i % 7 / 3, i, i % 5 == 0 ? 106 : 0, 1_168))
                .toList();
        frames.forEach(frame -> put(Cue.Kind.FRAME, 0, frame));
        make(Lab.of(List.of("a,rate=1Gbps"), obeys, obeys, null), Plan.ENDLESS);
        player.onRoom(nowPs(), 0, Engine.UNLIMITED_ROOM);
        player.onLink(nowPs(), 0, true);
        finish();
        assertThat(frames()).isEqualTo(frames);
        assertThat(times().getLast()).isEqualTo(49 * 10 * US);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPortWithARateDoesNotMakeUpForAStallAtOnce(boolean obeys) {
        for (int i = 0; i < 1_000; i++) {
            put(Cue.Kind.FRAME, i * 20L * US, data(1, i, 0, 1_168));
        }
        make(Lab.of(List.of("a,rate=1Gbps"), obeys, obeys, null), Plan.ENDLESS);
        player.onRoom(nowPs(), 0, Engine.UNLIMITED_ROOM);
        player.onLink(nowPs(), 0, true);
        runTo(10 * US);
        nowNs = 8_020 * US;
        player.onTick(nowPs());
        // The first frame, and 1 ms of the line.
        assertThat(sent).hasSize(1 + 101);
        finish();
        assertThat(times().getLast()).isEqualTo(19_980 * US);
        assertThat(player.latenessNs().getMaxValue()).isBetween(8_000 * US, 8_010 * US);
    }

    @Test
    void obeyingChangesDropsAndReordersNothing() {
        List<String> frames = Stream.of(
                        "softroce/rc-read-multi.pcap",
                        "softroce/ecn-marked.b.pcap",
                        "softroce/vlan-rc-send.pcap",
                        "public/dcb/pause_with_fcs.pcap",
                        "public/dcb/lldp_pfc.pcap",
                        "public/containers/snaplen_cut.pcap",
                        "public/roce/hw_cnp_connectx4lx.pcap")
                .flatMap(name -> Pcaps.frames(Pcaps.shared(name)).stream())
                .toList();
        frames.forEach(frame -> put(Cue.Kind.FRAME, 0, frame));
        start(true, true, 0);
        while (sent.size() < frames.size() && nowNs < 1_000 * US) {
            player.onRoom(nowPs(), 0, 7);
            runTo(nowNs + US);
        }
        finish();
        assertThat(frames()).isEqualTo(frames);
    }

    @Test
    void realPauseFramesStopAndResumeIt() {
        List<String> pauses = Pcaps.frames(Pcaps.shared("public/dcb/pause_with_fcs.pcap"));
        for (int i = 0; i < 4; i++) {
            put(Cue.Kind.FRAME, i * 100L * US, data(1, i, 0, 8));
        }
        start(true, false, Engine.UNLIMITED_ROOM);
        arrive(50 * US, pauses.get(1));
        arrive(250 * US, pauses.get(0));
        finish();
        assertThat(times()).containsExactly(0L, 250 * US, 250 * US, 300 * US);
    }

    @Test
    void pfcFromScapyHoldsOnlyItsPriority() {
        String pfc = Pcaps.scapy("""
                from scapy.layers.l2 import Ether
                from scapy.contrib.mac_control import MACControlClassBasedFlowControl as Pfc
                print(bytes(Ether(src='02:00:00:00:00:09', dst='01:80:c2:00:00:01') / Pfc(c3_enabled=1, c3_pause_time=10000)).hex())
                """);
        String lossless = data(1, 0, 106, 8);
        String lossy = data(2, 0, 0, 8);
        put(Cue.Kind.FRAME, 100 * US, lossless);
        put(Cue.Kind.FRAME, 200 * US, lossy);
        start(true, true, Engine.UNLIMITED_ROOM);
        arrive(50 * US, pfc);
        finish();
        // 10,000 times 512 bits at 10 Gbit/s.
        assertThat(sent).containsExactly(new Sent(200 * US, lossy), new Sent((50 + 512) * US, lossless));
    }

    @Test
    void aLongPauseHoldsUpTheReadingAndLosesNothing() {
        String pause =
                Pcaps.frames(Pcaps.shared("public/dcb/pause_with_fcs.pcap")).get(1);
        String frame = data(1, 0, 0, 9_000);
        int frames = 0;
        start(true, true, Engine.UNLIMITED_ROOM);
        for (int round = 0; round < 4; round++) {
            arrive(nowNs, pause);
            for (int i = 0; i < 600; i++, frames++) {
                put(Cue.Kind.FRAME, 0, frame);
            }
            // Longer than a switch's watchdog would wait.
            for (int i = 0; i < 200; i++) {
                arrive(nowNs + 1_000 * US, pause);
            }
        }
        assertThat(sent).isEmpty();
        assertThat(pool.inUse() * 9_058L).isBetween(Outlet.HOLD_BYTES, Outlet.HOLD_BYTES + 2 * 9_058);
        finish();
        assertThat(player.tally().frames()).isEqualTo(frames);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void realCnpsSlowOnlyTheQpThatTheyName(boolean overhearsAcks) {
        String cnp = Pcaps.frames(Pcaps.shared("public/roce/hw_cnp_connectx4lx.pcap"))
                .getFirst();
        int frames = 500;
        for (int i = 0; i < frames; i++) {
            put(Cue.Kind.FRAME, i * 4L * US, data(1, 1_000 + i, 106, 1_024));
            put(Cue.Kind.FRAME, i * 4L * US, data(2, 900_000 + i, 106, 1_024));
            if (overhearsAcks) {
                put(Cue.Kind.OVERHEARD, 0, ack(NAMED_QP, 1_000 + i));
                put(Cue.Kind.OVERHEARD, 0, ack(NAMED_QP + 1, 900_000 + i));
                // A CNP of the capture is not for this run.
                put(Cue.Kind.OVERHEARD, 0, cnp);
            }
        }
        start(false, true, Engine.UNLIMITED_ROOM);
        for (int i = 0; i < 12; i++) {
            arrive((10 + i) * US, cnp);
        }
        finish();
        long onTimeNs = (frames - 1) * 4L * US;
        assertThat(sent).hasSize(2 * frames);
        assertThat(timeOf(data(2, 900_000 + frames - 1, 106, 1_024))).isEqualTo(onTimeNs);
        assertThat(timeOf(data(1, 1_000 + frames - 1, 106, 1_024)))
                .matches(ns -> overhearsAcks ? ns > 5 * onTimeNs : ns == onTimeNs);
        assertThat(player.counters(0).get(overhearsAcks ? PortCounter.RP_CNP_HANDLED : PortCounter.RP_CNP_IGNORED))
                .isEqualTo(12);
    }

    @Override
    public void transmit(long atPs, int port, Frame frame) {
        sent.add(new Sent(nowNs, Pcaps.hex(frame.buffer(), frame.offset(), frame.length())));
        pool.release(frame);
    }

    @Override
    public void transmitControl(long atPs, int port, Frame frame) {
        throw new AssertionError("a replay makes no frame of its own");
    }

    @Override
    public void signal(long atPs, int port, long signal) {
        throw new AssertionError("a replay sends no signal");
    }

    @Override
    public void onPass(Tally tally, long elapsedNs) {}

    @Override
    public void onEnd() {
        ended = true;
    }

    private void make(Lab lab, long durationNs) {
        player = new Player(lab.rules(), feed, durationNs, this, pool, this, START_PS);
        player.begin(0);
    }

    private void start(boolean obeysPfc, boolean obeysCnps, long room) {
        make(Lab.of(List.of("a"), obeysPfc, obeysCnps, null), Plan.ENDLESS);
        player.onRoom(START_PS, 0, room);
        player.onLink(START_PS, 0, true);
    }

    private void put(Cue.Kind kind, long dueNs, String frame) {
        Cue cue = new Cue();
        cue.kind = kind;
        cue.timeNs = dueNs;
        cue.buffer = new UnsafeBuffer(HexFormat.of().parseHex(frame));
        cue.length = cue.buffer.capacity();
        cue.wireLength = cue.length;
        feed.put(cue);
    }

    private void arrive(long atNs, String hex) {
        runTo(atNs);
        Frame frame = pool.allocate(hex.length() / 2);
        frame.buffer().putBytes(frame.offset(), HexFormat.of().parseHex(hex));
        player.onFrame(nowPs(), 0, frame);
    }

    private void runTo(long endNs) {
        long endPs = START_PS + endNs * Picos.NANOSECOND;
        for (long duePs = player.nextDeadlinePs(); !Picos.isBefore(endPs, duePs); duePs = player.nextDeadlinePs()) {
            nowNs = (duePs - START_PS) / Picos.NANOSECOND;
            player.onTick(duePs);
        }
        nowNs = endNs;
    }

    private void finish() {
        feed.put(new Cue().mark(Cue.Kind.END));
        runTo(nowNs + 60_000_000 * US);
        assertThat(ended).isTrue();
        assertThat(pool.inUse()).isZero();
    }

    private long nowPs() {
        return START_PS + nowNs * Picos.NANOSECOND;
    }

    private List<Long> times() {
        return sent.stream().map(Sent::atNs).toList();
    }

    private List<String> frames() {
        return sent.stream().map(Sent::frame).toList();
    }

    private long timeOf(String frame) {
        return sent.get(frames().indexOf(frame)).atNs();
    }

    private static String data(int qp, int psn, int trafficClass, int payloadBytes) {
        return roce(
                new Envelope().ip(SENDER, RECEIVER).trafficClass(trafficClass),
                Opcode.SEND_ONLY,
                qp,
                psn,
                payloadBytes);
    }

    /** Marked, which must not make the replay answer with a CNP. */
    private static String ack(int qp, int psn) {
        return roce(new Envelope().ip(RECEIVER, SENDER).trafficClass(TrafficClass.CE), Opcode.ACKNOWLEDGE, qp, psn, 0);
    }

    private static String roce(Envelope envelope, int opcode, int qp, int psn, int payloadBytes) {
        UnsafeBuffer buffer = new UnsafeBuffer(new byte[payloadBytes + 100]);
        FrameBuilder builder = new FrameBuilder();
        builder.roce(buffer, 0, envelope.macs(0x02_00_00_00_00_01L, 0x02_00_00_00_00_02L), opcode, payloadBytes)
                .destinationQp(qp)
                .psn(psn);
        return Pcaps.hex(buffer, 0, builder.finish());
    }
}
