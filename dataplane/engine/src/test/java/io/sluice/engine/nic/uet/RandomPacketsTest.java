package io.sluice.engine.nic.uet;

import static io.sluice.engine.nic.uet.Talk.MTU;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.uet.SesAtomic;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.Sent;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.engine.nic.verbs.WorkRequest.Handshake;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

/** Mangles live traffic where no CRC guards it, so that nonsense reaches every state of the receive path. */
class RandomPacketsTest {
    private static final int REGION_BYTES = 32 * MTU;

    @Test
    void nothingThrowsLeaksOrEscapesItsRegion() {
        long seen = 0;
        for (int seed = 0; seed < Integer.getInteger("seeds", 60); seed++) {
            try {
                seen += run(new SplittableRandom(seed));
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("seed " + seed + ": " + failure, failure);
            }
        }
        assertThat(seen).as("packets refused").isGreaterThan(500);
    }

    private static long run(SplittableRandom random) {
        Service service =
                List.of(Service.RUD, Service.RUD, Service.ROD, Service.RUDI).get(random.nextInt(4));
        UetConfig uet = UetConfig.DEFAULT
                .withCrc(false)
                .withProfile(service == Service.RUDI || random.nextBoolean() ? Profile.HPC : Profile.AI_FULL)
                .withCredit(random.nextInt(3) == 0 ? RcccConfig.DEFAULT : null)
                .withPdcs(PdcConfig.DEFAULT.withMost(8).withPsnRange(128))
                .withEagerBytes(MTU);
        boolean inOrder = random.nextBoolean();
        try (Talk talk = new Talk(service, nic -> nic.withUet(uet), pair -> pair.withInOrder(inOrder))) {
            talk.b.nic.memory().deregister(talk.b.region);
            var region = talk.b.nic.memory().register(new UnsafeBuffer(talk.b.memory, MTU, REGION_BYTES), Access.ALL);
            byte[] before = talk.b.bytes(0, 2 * REGION_BYTES);
            talk.link.filter = frame -> {
                if (frame.isRdma() && random.nextInt(4) == 0) {
                    talk.link.after(
                            random.nextLong(3 * Talk.US),
                            () -> talk.link.deliver(1 - frame.side(), mangle(frame, random)));
                }
                return frame;
            };
            for (int i = 0; i < 60; i++) {
                talk.a.post(work(talk.a.region, region, random).to(0));
                talk.b.post(new WorkRequest().receive(region, random.nextInt(MTU), random.nextInt(8 * MTU)));
                talk.link.runFor(random.nextInt(3) * Talk.US);
            }
            talk.link.runFor(500 * Talk.US);
            talk.link.filter = _ -> null;
            talk.a.pair.fail();
            talk.b.pair.fail();
            talk.link.runFor(100 * Picos.MILLISECOND);

            assertThat(talk.a.done()).as("each request completes once").hasSize(60);
            assertThat(talk.b.done()).as("each buffer completes once").hasSize(60);
            assertThat(talk.a.count("uet_pdcs") + talk.b.count("uet_pdcs")).isZero();
            System.arraycopy(talk.b.memory.byteArray(), MTU, before, MTU, REGION_BYTES);
            assertThat(Arrays.equals(talk.b.bytes(0, before.length), before))
                    .as("memory outside the region is unchanged")
                    .isTrue();
            return talk.b.count("uet_rx_refused") + talk.b.count("uet_rx_stray") + talk.b.count("uet_rx_malformed");
        }
    }

    private static WorkRequest work(MemoryRegion local, MemoryRegion remote, SplittableRandom random) {
        int bytes = random.nextInt(4 * MTU);
        long address = remote.address() + 8L * random.nextInt(MTU);
        var request = new WorkRequest();
        return switch (random.nextInt(8)) {
            case 0 -> request.write(local, 0, bytes, address, remote.key());
            case 1 -> request.write(local, 0, bytes, address, remote.key()).immediate(1);
            case 2 -> request.read(local, 0, bytes, address, remote.key());
            case 3 -> request.compareSwap(local, 0, address, remote.key(), 1, 2);
            case 4 -> request.atomic(local, 0, 64, address, remote.key(), SesAtomic.SUM, SesAtomic.TYPE_FP16);
            default ->
                request.send(local, 0, bytes)
                        .handshake(List.of(Handshake.values()).get(random.nextInt(3)));
        };
    }

    private static Sent mangle(Sent original, SplittableRandom random) {
        byte[] bytes = original.bytes().clone();
        int start = original.layout().rdmaOffset();
        for (int changes = random.nextInt(1, 4); changes > 0; changes--) {
            int at = random.nextInt(start, Math.min(bytes.length, start + 84));
            bytes[at] = (byte) (random.nextBoolean() ? bytes[at] ^ 1 << random.nextInt(8) : random.nextInt(256));
        }
        if (random.nextInt(8) == 0) {
            bytes = Arrays.copyOf(bytes, random.nextInt(start + 4, Math.min(bytes.length, start + 100) + 1));
            var ip = new Ipv4();
            ip.wrap(new UnsafeBuffer(bytes), Ethernet.LENGTH, bytes.length);
            ip.totalLength(bytes.length - Ethernet.LENGTH).updateChecksum();
        }
        return Sent.whole(bytes);
    }
}
