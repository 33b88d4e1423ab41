package io.sluice.engine.nic.roce;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.AtomicEth;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Deth;
import io.sluice.codec.roce.Extension;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Psn;
import io.sluice.codec.roce.Reth;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.RouterConfig;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.Sent;
import io.sluice.engine.nic.TwoNics;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.CompletionQueue;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;

/** One queue pair of a NIC, with the test as its peer. Both directions start at PSN 0, and the MTU is 256. */
final class Script implements AutoCloseable {
    static final int MTU = 256;
    static final int PEER_QP = 0x77;
    static final IpAddress PEER = IpAddress.parse("10.0.0.2");
    static final int ACK = 0x1F;

    final TwoNics link;
    final Nic nic;
    final UnsafeBuffer memory = new UnsafeBuffer(new byte[16_384]);
    final MemoryRegion region;
    final CompletionQueue completions;
    final QueuePair pair;
    private int heard;

    /** A packet from the peer. Its payload is all 0x5A, and it aims at the start of the region. */
    final class Packet {
        final int opcode;
        final int psn;
        int bytes;
        long address = region.address();
        int key = region.key();
        int length;
        int syndrome = ACK;
        int msn;
        Consumer<Bth> edit = _ -> {};
        final Envelope envelope = new Envelope()
                .macs(2, nic.config().mac())
                .ip(PEER, TwoNics.address(nic))
                .trafficClass(106);

        Packet(int opcode, int psn, int bytes) {
            this.opcode = opcode;
            this.psn = psn;
            this.bytes = bytes;
            length = bytes;
        }

        Packet with(Consumer<Packet> change) {
            change.accept(this);
            return this;
        }

        Packet length(int total) {
            return with(packet -> packet.length = total);
        }

        Sent build() {
            var builder = new FrameBuilder();
            var buffer = new UnsafeBuffer(new byte[bytes + 128]);
            Bth bth = builder.roce(buffer, 0, envelope, opcode, bytes);
            bth.destinationQp(pair.number()).psn(psn).ackRequest(Opcode.endsMessage(opcode));
            if (Opcode.rethOffset(opcode) != Opcode.ABSENT) {
                builder.reth().virtualAddress(address).remoteKey(key).dmaLength(length);
            }
            if (Opcode.aethOffset(opcode) != Opcode.ABSENT) {
                builder.aeth().syndrome(syndrome).msn(msn);
            }
            if (Opcode.atomicEthOffset(opcode) != Opcode.ABSENT) {
                builder.extension(new AtomicEth(), Extension.ATOMIC_ETH)
                        .virtualAddress(address)
                        .remoteKey(key)
                        .swapOrAdd(5);
            }
            if (Opcode.dethOffset(opcode) != Opcode.ABSENT) {
                builder.extension(new Deth(), Extension.DETH).queueKey(key).sourceQp(PEER_QP);
            }
            buffer.setMemory(builder.payloadOffset(), bytes, (byte) 0x5A);
            edit.accept(bth);
            return Sent.whole(Arrays.copyOf(buffer.byteArray(), builder.finish()));
        }
    }

    Script() {
        this(Service.RC, roce -> roce, peer -> peer);
    }

    Script(UnaryOperator<RoceConfig> roce) {
        this(Service.RC, roce, peer -> peer);
    }

    Script(Service service, UnaryOperator<RoceConfig> roce, UnaryOperator<Peer> peer) {
        link = TwoNics.of(config -> config.withRoce(roce.apply(RoceConfig.DEFAULT))
                .withNeighbours(List.of(new RouterConfig.Neighbour(PEER, 2))));
        link.filter = _ -> null;
        nic = link.a;
        region = nic.memory().register(memory, Access.ALL);
        completions = nic.createCompletionQueue(1024);
        pair = nic.createQueuePair(QueuePairConfig.of(service, completions));
        pair.connect(peer.apply(Peer.of(PEER, PEER_QP).withMtu(MTU).withTimeout(8)));
    }

    Packet packet(int opcode, int psn, int bytes) {
        return new Packet(opcode, psn, bytes);
    }

    Packet read(int psn, int length) {
        return packet(Opcode.READ_REQUEST, psn, 0).length(length);
    }

    Packet ack(int psn, int syndrome) {
        return packet(Opcode.ACKNOWLEDGE, psn, 0).with(packet -> packet.syndrome = syndrome);
    }

    /** Delivers them all in one instant. */
    Script receive(Packet... packets) {
        Stream.of(packets).forEach(packet -> link.deliver(0, packet.build()));
        return this;
    }

    Script post(WorkRequest... requests) {
        Stream.of(requests).forEach(request -> assertThat(pair.post(request)).isTrue());
        return this;
    }

    WorkRequest send(int bytes) {
        return new WorkRequest().send(region, 0, bytes);
    }

    WorkRequest fetch(int bytes) {
        return new WorkRequest().read(region, 0, bytes, 0x1000, 9);
    }

    WorkRequest buffer(int bytes) {
        return new WorkRequest().receive(region, 0, bytes);
    }

    Script await(long microseconds) {
        link.runFor(microseconds * Picos.MICROSECOND);
        return this;
    }

    /** Asserts all that the NIC has sent since the last time, or sends within a microsecond. */
    Script expect(String... packets) {
        await(1);
        assertThat(link.sent.subList(heard, link.sent.size()))
                .map(Script::describe)
                .containsExactly(packets);
        heard = link.sent.size();
        return this;
    }

    Script completed(Status... statuses) {
        assertThat(Stream.generate(completions::poll)
                        .takeWhile(Objects::nonNull)
                        .map(Completion::status))
                .containsExactly(statuses);
        return this;
    }

    long counter(String name) {
        return nic.counters().get(name);
    }

    boolean isUntouchedFrom(int offset) {
        return IntStream.range(offset, memory.capacity()).allMatch(at -> memory.getByte(at) == 0);
    }

    @Override
    public void close() {
        link.close();
    }

    /** Such as "SEND Last 3!", where the mark is AckReq; "READ Request 0! 512", "ACK 3" or "NAK 0x60 4". */
    static String describe(Sent frame) {
        var bth = new Bth();
        int at = frame.layout().rdmaOffset();
        bth.wrap(frame.buffer(), at, frame.bytes().length);
        if (bth.opcode() == Opcode.ACKNOWLEDGE) {
            int word = frame.buffer().getInt(at + Bth.LENGTH, BIG_ENDIAN);
            return (word >>> 24 == ACK ? "ACK " : "NAK 0x%x ".formatted(word >>> 24))
                    + bth.psn()
                    + (bth.reservedAfterAckRequest() == 0 ? "" : " holds " + (word & Psn.MASK))
                    + (bth.becn() ? " BECN" : "");
        }
        String text = Opcode.name(bth.opcode()).replace("RC ", "") + " " + bth.psn() + (bth.ackRequest() ? "!" : "");
        return switch (bth.opcode()) {
            case Opcode.READ_REQUEST ->
                text + " " + frame.buffer().getInt(at + Bth.LENGTH + Reth.DMA_LENGTH_OFFSET, BIG_ENDIAN);
            case Opcode.ATOMIC_ACKNOWLEDGE ->
                text + " was " + frame.buffer().getLong(at + Bth.LENGTH + Aeth.LENGTH, BIG_ENDIAN);
            default -> text;
        };
    }
}
