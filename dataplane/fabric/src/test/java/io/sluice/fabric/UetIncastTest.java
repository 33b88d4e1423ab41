package io.sluice.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.congestion.control.Controls;
import io.sluice.congestion.time.Pacer;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decisions;
import io.sluice.engine.config.Depth;
import io.sluice.engine.config.EcnConfig;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.PriorityConfig;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.uet.RcccConfig;
import io.sluice.engine.nic.uet.UetConfig;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.engine.switching.Switch;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Eight NICs write to a ninth through a switch that marks and trims. */
class UetIncastTest {
    private static final long RATE_BPS = 100_000_000_000L;
    private static final long DELAY_PS = 3 * Picos.MICROSECOND;
    private static final long BASE_RTT_PS = 13 * Picos.MICROSECOND;
    private static final int SENDERS = 8;
    private static final int MTU = 4096;

    /** A full packet with its headers, preamble, FCS and gap. */
    private static final int WIRE_BYTES = MTU + 130;

    private final SlabPool pool = new SlabPool(64 << 20);
    private final Fabric fabric = new Fabric(pool, Long.MAX_VALUE - 100 * Picos.MICROSECOND);
    private final List<Node<Nic>> nics = new ArrayList<>();
    private final List<QueuePair> pairs = new ArrayList<>();
    private Node<Switch> hub;

    @AfterEach
    void stop() {
        fabric.stop();
        assertThat(pool.inUse()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"RUD,true,false,0.95", "RUD,false,true,0.999", "RUD,true,true,0.99", "ROD,true,false,0.9"})
    void isFairAndKeepsTheLinkFull(Service service, boolean window, boolean credit, double leastFairness) {
        start(service, window, credit, false);
        long spanPs = 4 * Picos.MILLISECOND;
        fabric.runFor(spanPs);

        double[] shares =
                pairs.stream().mapToDouble(QueuePair::acknowledgedBytes).toArray();
        double sum = Arrays.stream(shares).sum();
        double load = sum / MTU * WIRE_BYTES / (double) Pacer.bytesIn(spanPs, RATE_BPS);
        double jain = sum
                * sum
                / (SENDERS * Arrays.stream(shares).map(share -> share * share).sum());
        long trimmed = hub.engine().counters(0).get(PortCounter.TX_TRIMMED);
        assertThat(load).isBetween(0.95, 1.0);
        assertThat(jain).isGreaterThan(leastFairness);
        assertThat(trimmed).isBetween(50L, 1000L);
        assertThat(count("uet_timeouts") + count("uet_early_losses")).isZero();
        if (service == Service.RUD) {
            assertThat(count("retransmitted_packets"))
                    .as("each trim costs one resend")
                    .isEqualTo(trimmed);
        }
    }

    @Test
    void allocatesNothingPerPacket() {
        start(Service.RUD, true, true, true);
        fabric.runFor(3 * Picos.MILLISECOND);
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long packetsBefore = count("rx_data_packets");
        long before = threads.getCurrentThreadAllocatedBytes();
        fabric.runFor(7 * Picos.MILLISECOND);
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;

        assertThat(allocated).isLessThan(count("rx_data_packets") - packetsBefore);
    }

    private long count(String name) {
        return nics.stream().mapToLong(nic -> nic.engine().counters().get(name)).sum();
    }

    /** Without {@code mixed}, each sender has one endless write. With it, each keeps sixteen small operations posted. */
    private void start(Service service, boolean window, boolean credit, boolean mixed) {
        PortConfig port = PortConfig.named("nic").withRateBps(RATE_BPS).withDelayPs(DELAY_PS);
        long bdp = Pacer.bytesIn(BASE_RTT_PS, RATE_BPS);
        // Under credit the last hop does not mark.
        var marking = credit ? null : new EcnConfig(Depth.ofBytes(bdp / 5), Depth.ofBytes(bdp * 4 / 5), 1);
        QosConfig qos = QosConfig.UET.withPriority(0, new PriorityConfig(false, 25, marking, Depth.ofBytes(bdp)));
        var ports = IntStream.rangeClosed(0, SENDERS)
                .mapToObj(i -> port.withName("p" + i).withLastHop(true))
                .toList();
        var config = SwitchConfig.of(ports).withQos(qos).withReactionPs(Picos.MICROSECOND);
        hub = fabric.add(links -> new Switch(config, pool, links, Decisions.IGNORE, fabric.nowPs()));
        UetConfig uet = UetConfig.DEFAULT
                .withCredit(credit ? RcccConfig.DEFAULT : null)
                .withCongestion(window ? UetConfig.DEFAULT.congestion() : Controls.NONE);
        for (int i = 0; i <= SENDERS; i++) {
            var nic = NicConfig.of(IpPrefix.parse("10.0.0." + (i + 1) + "/24"))
                    .withPort(port)
                    .withQos(qos)
                    .withReactionPs(Picos.MICROSECOND)
                    .withBaseRttPs(BASE_RTT_PS)
                    .withHeadersOnly(true)
                    .withUet(uet);
            nics.add(fabric.add(links -> new Nic(nic, pool, links, Decisions.IGNORE, fabric.nowPs())));
            fabric.connect(nics.getLast(), 0, hub, i, RATE_BPS, DELAY_PS);
        }
        Nic sink = nics.getFirst().engine();
        var target = sink.memory().registerEmpty(1 << 30, Access.ALL);
        int number = sink.createQueuePair(QueuePairConfig.of(service, sink.createCompletionQueue(1))
                        .withMtu(MTU))
                .number();
        for (Node<Nic> node : nics.subList(1, SENDERS + 1)) {
            node.call(nic -> send(
                    nic, service, Peer.of(IpAddress.parse("10.0.0.1"), number).withMtu(MTU), target, mixed));
        }
    }

    private void send(Nic nic, Service service, Peer peer, MemoryRegion target, boolean mixed) {
        var source = nic.memory().registerEmpty(target.length(), Access.ALL);
        var queue = nic.createCompletionQueue(16);
        var pair = nic.createQueuePair(QueuePairConfig.of(service, queue));
        pair.connect(peer);
        pairs.add(pair);
        WorkRequest[] work = {
            new WorkRequest()
                    .write(source, 0, mixed ? 3 * MTU : target.length(), target.address(), target.key())
                    .id(0),
            new WorkRequest()
                    .read(source, 0, 2 * MTU, target.address(), target.key())
                    .id(1),
            new WorkRequest()
                    .fetchAdd(source, 0, target.address(), target.key(), 1)
                    .id(2)
        };
        queue.onCompletions(() -> {
            for (Completion done = queue.poll(); done != null; done = queue.poll()) {
                pair.post(work[(int) done.id()]);
            }
        });
        for (int i = 0; i < (mixed ? 16 : 1); i++) {
            pair.post(work[i % work.length]);
        }
    }
}
