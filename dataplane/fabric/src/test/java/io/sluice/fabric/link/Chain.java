package io.sluice.fabric.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Icrc;
import io.sluice.codec.roce.Opcode;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decisions;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.FramePool;
import io.sluice.engine.frame.SlabPool;
import io.sluice.fabric.Fabric;
import io.sluice.fabric.Node;
import io.sluice.fabric.Wire;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * Switches in a row, each one's port 1 joined to the next one's port 0, with a sink at either end. Closing it checks that
 * frames were conserved.
 */
final class Chain implements AutoCloseable {
    static final long GBPS = 1_000_000_000L;
    static final long DELAY_PS = Picos.MICROSECOND;
    static final int LOSSLESS_DSCP = 26;
    static final int LEFT = 0;
    static final int RIGHT = 1;

    private static final SlabPool POOL = new SlabPool(1L << 30);

    final Fabric fabric;
    final List<Node<Reborn>> nodes = new ArrayList<>();
    final List<String> decisions = new ArrayList<>();
    final Sink[] sinks = new Sink[2];
    private final FrameBuilder builder = new FrameBuilder();
    private final int lifeInputs;
    private final int inUseBefore = POOL.inUse();

    Chain(SwitchConfig... switches) {
        this(Long.MAX_VALUE - 20 * Picos.MICROSECOND, 0, switches);
    }

    Chain(long startPs, int lifeInputs, SwitchConfig... switches) {
        this.lifeInputs = lifeInputs;
        fabric = new Fabric(POOL, startPs);
        Arrays.setAll(sinks, _ -> new Sink(startPs));
        Node<?> last = fabric.add(_ -> sinks[LEFT]);
        int lastPort = 0;
        long rateBps = switches[0].ports().get(0).rateBps();
        for (SwitchConfig config : switches) {
            int index = nodes.size();
            Decisions log = (atPs, decision, port, _, id, value) -> {
                if (lifeInputs != 0) {
                    decisions.add(index + " " + atPs + " " + decision + " " + port + " " + id + " " + value);
                }
            };
            nodes.add(fabric.add(links -> new Reborn(config, POOL, links, log, startPs, lifeInputs)));
            fabric.connect(last, lastPort, nodes.getLast(), 0, rateBps, DELAY_PS);
            last = nodes.getLast();
            lastPort = 1;
            rateBps = config.ports().get(1).rateBps();
        }
        fabric.connect(last, lastPort, fabric.add(_ -> sinks[RIGHT]), 0, rateBps, DELAY_PS);
    }

    static PortConfig port(long rateBps) {
        return PortConfig.named("").withRateBps(rateBps).withMtu(1500).withDelayPs(DELAY_PS);
    }

    /** A port that takes any burst. */
    static PortConfig edge(long rateBps) {
        return port(rateBps).withHeadroomBytes(64L << 20);
    }

    static SwitchConfig between(PortConfig left, PortConfig right) {
        return SwitchConfig.of(List.of(left.withName("left"), right.withName("right")))
                .withReactionPs(0)
                .withQos(QosConfig.ROCE);
    }

    static Envelope envelope(int from, int dscp) {
        return new Envelope()
                .macs(0x0200_0000_0001L + from, 0x0200_0000_0002L - from)
                .ipv4(1 + from, 2 - from)
                .trafficClass(dscp << 2);
    }

    static byte[] bytes(Frame frame) {
        byte[] bytes = new byte[frame.length()];
        frame.buffer().getBytes(frame.offset(), bytes);
        return bytes;
    }

    FramePool pool() {
        return POOL;
    }

    /** A RoCE frame whose PSN is the number. */
    Frame frame(Envelope envelope, int number, int payloadBytes) {
        Frame frame = POOL.allocate(envelope.length() + Bth.LENGTH + payloadBytes + Icrc.LENGTH);
        builder.roce(frame.buffer(), frame.offset(), envelope, Opcode.WRITE_MIDDLE, payloadBytes)
                .destinationQp(17)
                .psn(number);
        frame.buffer().setMemory(builder.payloadOffset(), payloadBytes, (byte) number);
        builder.finish();
        return frame.parse();
    }

    /** Hands a frame to the outer port of the switch at that end. */
    void inject(int end, Frame frame) {
        (end == LEFT ? nodes.getFirst() : nodes.getLast()).call(engine -> engine.onFrame(fabric.nowPs(), end, frame));
    }

    /** Lossless frames with these numbers, and payloads of this many words. */
    void burst(int end, int first, int count, IntSupplier words) {
        for (int number = first; number < first + count; number++) {
            inject(end, frame(envelope(end, LOSSLESS_DSCP), number, 4 * words.getAsInt()));
        }
    }

    void run(long microseconds) {
        fabric.runFor(microseconds * Picos.MICROSECOND);
    }

    Wire wire(int node, int port) {
        return nodes.get(node).wire(port);
    }

    PortCounters counters(int node, int port) {
        return nodes.get(node).engine().engine().counters(port);
    }

    @Override
    public void close() {
        for (int node = 0; lifeInputs == 0 && node < nodes.size(); node++) {
            long balance = 0;
            for (int port = 0; port < 2; port++) {
                PortCounters counters = counters(node, port);
                balance += counters.get(PortCounter.RX_PACKETS)
                        + counters.get(PortCounter.GENERATED_PACKETS)
                        - counters.get(PortCounter.TX_PACKETS)
                        - counters.get(PortCounter.CONSUMED_PACKETS)
                        - counters.get(PortCounter.QUEUED_PACKETS)
                        - counters.drops();
            }
            assertThat(balance).as("frames unaccounted for").isZero();
        }
        fabric.stop();
        assertThat(POOL.inUse()).isEqualTo(inUseBefore);
    }
}
