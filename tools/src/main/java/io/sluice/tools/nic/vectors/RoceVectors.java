package io.sluice.tools.nic.vectors;

import io.sluice.codec.ethernet.MacAddress;
import io.sluice.codec.frame.Envelope;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Psn;
import io.sluice.congestion.random.SeededRandom;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.tools.nic.conform.script.Ability;
import io.sluice.tools.nic.conform.script.Case;
import io.sluice.tools.nic.conform.script.Line;
import io.sluice.tools.nic.conform.script.Terms;
import io.sluice.tools.nic.conform.script.Tester;
import io.sluice.tools.nic.conform.script.Timing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the conformance cases against a model. A vector is made only if the model passes. */
final class RoceVectors {
    /** As many as the longest case uses. */
    private static final int BUFFERS = 13;

    private static final int OFFERS = 24;
    private static final int QP_BITS = 0xFF;
    private static final int FIRST_QP = 0x10;
    private static final int SOURCE_PORT = 0xC000;

    private record ToModel(Device device) implements Line {
        @Override
        public long nowPs() {
            return device.model.nic.nowPs();
        }

        @Override
        public void send(byte[] frame) {
            device.stimulate(frame);
        }

        @Override
        public @Nullable Arrival receive(long deadlinePs) {
            return device.model.next(deadlinePs);
        }
    }

    private RoceVectors() {}

    static List<Source> all(SlabPool pool) {
        return Case.all().stream()
                .map(test -> new Source(test.name(), test.summary(), recipe -> make(pool, recipe, test)))
                .toList();
    }

    private static Vector make(SlabPool pool, Recipe recipe, Case test) {
        SeededRandom random = recipe.random(test.name());
        int buffers = test.needsRping() ? OFFERS : test.needs().contains(Ability.SEND) ? BUFFERS : 0;
        int bufferBytes = test.needsRping() ? Echo.MESSAGE_BYTES : Terms.leastBytes(recipe.mtu());
        int privateBytes = buffers * bufferBytes + (test.needsRping() ? Echo.MESSAGE_BYTES : 0);
        try (Device device = new Device(pool, recipe, random, rights(test), privateBytes)) {
            int number = FIRST_QP + ((int) random.nextLong() & QP_BITS);
            QueuePair queuePair = device.model.nic.createQueuePair(
                    QueuePairConfig.of(Service.RC, device.completions).withNumber(number));
            device.postBuffers(queuePair, buffers, bufferBytes);
            Peer peer = peer(recipe, test, random, number + QP_BITS + 1);
            queuePair.connect(peer);
            if (test.needsRping()) {
                device.onCompletion(new Echo(device, queuePair)::onCompletion);
            }
            Terms terms = terms(recipe, test, device.region, number, peer);
            new Tester(new ToModel(device), terms, Timing.simulated(), random).run(test);
            return device.vector(test.name(), test.summary(), state(number, peer));
        }
    }

    private static Set<Access> rights(Case test) {
        return test.needs().stream()
                .flatMap(need -> switch (need) {
                    case WRITE -> Stream.of(Access.LOCAL_WRITE, Access.REMOTE_WRITE);
                    case READ -> Stream.of(Access.REMOTE_READ);
                    case ATOMIC -> Stream.of(Access.LOCAL_WRITE, Access.REMOTE_ATOMIC);
                    default -> Stream.<Access>empty();
                })
                .collect(Collectors.toSet());
    }

    private static Peer peer(Recipe recipe, Case test, SeededRandom random, int testerQp) {
        int wanted = test.firstPsn((int) random.nextLong());
        int other = (int) random.nextLong() & Psn.MASK;
        return Peer.of(IpAddress.parse(recipe.tester().ip()), testerQp)
                .withSendPsn(test.needsRping() ? wanted : other)
                .withReceivePsn(test.needsRping() ? other : wanted)
                .withMtu(recipe.mtu())
                .withTimeout(test.timeout(Timing.simulated()))
                .withRetries(test.retries());
    }

    private static Terms terms(Recipe recipe, Case test, MemoryRegion region, int deviceQp, Peer peer) {
        Envelope envelope = new Envelope()
                .macs(
                        MacAddress.parse(recipe.tester().mac()),
                        MacAddress.parse(recipe.device().mac()))
                .ip(peer.address(), IpAddress.parse(recipe.device().ip()))
                .trafficClass(QueuePairConfig.ROCE_CLASS)
                .sourcePort(SOURCE_PORT | peer.queuePair());
        return new Terms(
                envelope,
                peer.queuePair(),
                deviceQp,
                /* sendPsn= */ peer.receivePsn(),
                /* receivePsn= */ peer.sendPsn(),
                recipe.mtu(),
                new Terms.Region(region.address(), region.key(), region.length()),
                test.needs());
    }

    private static Map<String, Object> state(int number, Peer peer) {
        Map<String, Object> state = new LinkedHashMap<>();
        state.put("service", "rc");
        state.put("qpn", number);
        state.put("peer_qpn", peer.queuePair());
        state.put("expected_psn", peer.receivePsn());
        state.put("send_psn", peer.sendPsn());
        state.put("msn", 0);
        state.put("p_key", Bth.DEFAULT_PARTITION_KEY);
        state.put("timeout", peer.timeout());
        state.put("retry_count", peer.retries());
        state.put("rnr_retry", peer.rnrRetries());
        state.put("min_rnr_timer", peer.rnrTimer());
        return state;
    }
}
