package io.sluice.tools.nic.vectors;

import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.Network;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.ip.InternetChecksum;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.codec.uet.ReturnCode;
import io.sluice.codec.uet.UetCrc;
import io.sluice.engine.config.TrimConfig;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.WorkRequest;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.agrona.concurrent.UnsafeBuffer;

/** The Ultra Ethernet cases, with the device as the target of a RUD PDC. Both ends are Sluice NICs. */
final class UetVectors {
    private static final int START = 16;
    private static final int SMALL = 24;
    private static final long ADDEND = 0x0102_0304_0506_0708L;

    private record Script(String name, String summary, Consumer<UetExchange> steps) {}

    private static final List<Script> SCRIPTS = List.of(
            new Script("write", "Writes of one to four packets; the first opens the PDC", UetVectors::writes),
            new Script("send", "Sends of one to four packets", UetVectors::sends),
            new Script("read", "Reads, answered in the ACK and by requests", UetVectors::reads),
            new Script("atomics", "A fetching sum, a swap that matches, and one that does not", UetVectors::atomics),
            new Script("duplicate", "A fetching sum arrives twice, and acts once", UetVectors::duplicate),
            new Script(
                    "gap", "A write loses its second packet, and the rest are SACKed", x -> second(x, _ -> List.of())),
            new Script("trimmed", "A write's second packet is trimmed", x -> second(x, frame -> List.of(trim(frame)))),
            new Script(
                    "bad-crc",
                    "A write's second packet has one bit changed",
                    x -> second(x, frame -> List.of(damage(frame)))),
            new Script("bad-key", "A write with a wrong key", UetVectors::badKey),
            new Script("bad-job", "A write from another job", UetVectors::badJob),
            new Script("close", "The initiator closes the PDC", UetVectors::close));

    private UetVectors() {}

    static List<Source> all(SlabPool pool) {
        return SCRIPTS.stream()
                .map(script -> new Source(script.name(), script.summary(), recipe -> make(pool, recipe, script)))
                .toList();
    }

    private static Vector make(SlabPool pool, Recipe recipe, Script script) {
        try (UetExchange exchange = new UetExchange(pool, recipe, recipe.random(script.name()))) {
            script.steps().accept(exchange);
            return exchange.device.vector(script.name(), script.summary(), exchange.state());
        }
    }

    private static List<Integer> sizes(UetExchange x) {
        return List.of(3 * x.mtu + 2, x.mtu + 1, x.mtu, 1);
    }

    private static void writes(UetExchange x) {
        sizes(x).forEach(size -> x.complete(write(x, size, x.device.region.key()), ReturnCode.OK));
    }

    private static void sends(UetExchange x) {
        sizes(x).forEach(size -> x.complete(new WorkRequest().send(x.local, 0, size), ReturnCode.OK));
    }

    private static void reads(UetExchange x) {
        MemoryRegion region = x.device.region;
        for (int size : sizes(x)) {
            x.complete(new WorkRequest().read(x.local, 0, size, region.address() + START, region.key()), ReturnCode.OK);
        }
    }

    private static void atomics(UetExchange x) {
        MemoryRegion region = x.device.region;
        x.complete(fetchAdd(x), ReturnCode.OK);
        long value = region.getLong(0);
        for (long swap : new long[] {~value, 0}) {
            x.complete(
                    new WorkRequest().compareSwap(x.local, 0, region.address(), region.key(), value, swap),
                    ReturnCode.OK);
        }
    }

    private static void duplicate(UetExchange x) {
        x.tamper((number, frame) -> number == 1 ? List.of(frame, frame) : List.of(frame));
        x.complete(fetchAdd(x), ReturnCode.OK);
    }

    private static void second(UetExchange x, Function<byte[], List<byte[]>> fate) {
        x.tamper((number, frame) -> number == 2 ? fate.apply(frame) : List.of(frame));
        x.complete(write(x, 3 * x.mtu + 2, x.device.region.key()), ReturnCode.OK);
    }

    private static void badKey(UetExchange x) {
        x.complete(write(x, SMALL, x.device.region.key() ^ 0x5A), ReturnCode.BAD_MKEY);
    }

    private static void badJob(UetExchange x) {
        x.joinAnotherJob();
        x.complete(write(x, SMALL, x.device.region.key()), ReturnCode.BAD_JOB_ID);
    }

    private static void close(UetExchange x) {
        x.complete(write(x, SMALL, x.device.region.key()), ReturnCode.OK);
        x.awaitClose();
    }

    /** Each size takes other bytes, so that the final memory shows something of all. */
    private static WorkRequest write(UetExchange x, int size, int key) {
        return new WorkRequest().write(x.local, size % SMALL, size, x.device.region.address() + START, key);
    }

    private static WorkRequest fetchAdd(UetExchange x) {
        return new WorkRequest().fetchAdd(x.local, 0, x.device.region.address(), x.device.region.key(), ADDEND);
    }

    private static byte[] damage(byte[] frame) {
        byte[] copy = frame.clone();
        copy[copy.length - UetCrc.LENGTH - 1] ^= 1;
        return copy;
    }

    /** As a switch with the default settings would. */
    private static byte[] trim(byte[] frame) {
        TrimConfig config = TrimConfig.DEFAULT;
        FrameLayout layout = Masks.layoutOf(frame);
        UnsafeBuffer rest = new UnsafeBuffer(Arrays.copyOf(frame, layout.transportOffset() + config.keepBytes()));
        int ecn = TrafficClass.ecn(TrafficClass.get(rest, 0, layout));
        TrafficClass.set(rest, 0, layout, TrafficClass.of(config.trimmedDscp(), ecn));
        if (layout.has(Network.IPV4)) {
            Ipv4 ip = new Ipv4();
            ip.wrap(rest, layout.networkOffset(), rest.capacity());
            int length = rest.capacity() - layout.networkOffset();
            ip.checksum(InternetChecksum.update(ip.checksum(), ip.totalLength(), length))
                    .totalLength(length);
        } else {
            Ipv6 ip = new Ipv6();
            ip.wrap(rest, layout.networkOffset(), rest.capacity());
            ip.payloadLength(config.keepBytes());
        }
        return rest.byteArray();
    }
}
