package io.sluice.tools.nic.rping;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.Header;
import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Deth;
import io.sluice.codec.roce.Extension;
import io.sluice.codec.roce.Icrc;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.cm.CmRep;
import io.sluice.codec.roce.cm.CmReq;
import io.sluice.codec.roce.cm.Mad;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.cm.CmConnection;
import io.sluice.engine.nic.cm.CmListener;
import io.sluice.engine.nic.cm.ConnectionManager;
import io.sluice.engine.nic.cm.Offer;
import io.sluice.engine.nic.roce.RoceConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.offload.Packet;
import io.sluice.engine.offload.Stage;
import io.sluice.fabric.Fabric;
import io.sluice.tools.nic.VirtualHost;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** RDMA CM and rping between two NICs in virtual time. */
class RpingTest {
    private static final IpAddress SERVER = IpAddress.parse("10.0.0.2");
    private static final Rping FIVE = new Rping(Service.RC, Rping.PORT, 3000, 5, 1024, true, false);

    private final SlabPool pool = new SlabPool(64 << 20);
    private final Fabric fabric = new Fabric(pool, Long.MAX_VALUE - 100 * Picos.MILLISECOND);
    private VirtualHost client;
    private VirtualHost server;

    private void join(NicConfig clientConfig, NicConfig serverConfig) {
        client = new VirtualHost(fabric, pool, clientConfig);
        server = new VirtualHost(fabric, pool, serverConfig);
        fabric.connect(client.node, 0, server.node, 0, 10_000_000_000L, Picos.MICROSECOND);
    }

    private static NicConfig nic(String address) {
        return NicConfig.of(IpPrefix.parse(address));
    }

    private void run(Rping clientSide, Rping serverSide, IpAddress address) {
        server.start(serverSide.server(false));
        client.start(clientSide.client(address));
        VirtualHost.await(fabric, 30 * Picos.SECOND, client, server);
    }

    @AfterEach
    void thePoolIsWhole() {
        fabric.stop();
        assertThat(pool.inUse()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"RC, 10.0.0.1/24, 10.0.0.2/24", "RC, 2001:db8::1/64, 2001:db8::2/64", "ROD, 10.0.0.1/24, 10.0.0.2/24"})
    void pingsComeBackAndBothEndsFinish(Service service, String one, String other) {
        join(nic(one), nic(other));
        Rping rping = new Rping(service, Rping.PORT, 40, 2, 1024, true, true);
        run(rping, rping, IpPrefix.parse(other).address());
        assertThat(client.printed)
                .containsExactly(
                        "ping data: rdma-ping-0: ABCDEFGHIJKLMNOPQRSTUVWXYZ",
                        "ping data: rdma-ping-1: BCDEFGHIJKLMNOPQRSTUVWXYZ[");
        assertThat(server.printed).hasSize(2).allMatch(line -> line.startsWith("server ping data: rdma-ping-"));
        assertThat(List.of(client, server)).allMatch(host -> host.ended && host.failure == null);
    }

    @ParameterizedTest
    @ValueSource(ints = {Mad.CM_REQ, Mad.CM_REP, Mad.CM_RTU, Mad.CM_DREQ, Mad.CM_DREP})
    void survivesTheLossOfAnyOneMessage(int attribute) {
        int[] seen = {0};
        List<Stage> loser = List.of(packet -> !packet.isOutbound() || attribute(packet) != attribute || seen[0]++ > 0);
        join(nic("10.0.0.1/24").withStages(loser), nic("10.0.0.2/24").withStages(loser));
        run(FIVE, FIVE, SERVER);
        assertThat(seen[0]).isPositive();
        assertThat(client.notes).containsExactly("5 pings of 3000 bytes, all validated");
        assertThat(server.notes).containsExactly("10.0.0.1 disconnected after 5 pings");
        assertThat(List.of(client, server)).allMatch(host -> host.ended && host.failure == null);
    }

    @Test
    void aRepeatedRequestOpensOneConnection() {
        int[] replies = {0};
        Stage losesTwoReplies = packet -> attribute(packet) != Mad.CM_REP || replies[0]++ >= 2;
        join(nic("10.0.0.1/24").withStages(List.of(losesTwoReplies)), nic("10.0.0.2/24"));
        server.start(FIVE.server(true));
        client.start(FIVE.client(SERVER));
        fabric.runFor(30 * Picos.SECOND);
        assertThat(server.notes).containsExactly("10.0.0.1 disconnected after 5 pings");
        assertThat(server.ended).isFalse();
    }

    @Test
    void validationFindsAChangedByte() {
        Icrc icrc = new Icrc();
        Stage changer = packet -> {
            int at = packet.offset() + packet.layout().rdmaOffset();
            if (packet.layout().has(Transport.ROCE) && packet.buffer().getByte(at) == Opcode.WRITE_MIDDLE) {
                packet.buffer().putByte(at + Bth.LENGTH + 5, (byte) '!');
                icrc.store(packet.buffer(), packet.offset(), packet.layout());
                packet.changed();
            }
            return true;
        };
        join(nic("10.0.0.1/24").withStages(List.of(changer)), nic("10.0.0.2/24"));
        run(FIVE, FIVE, SERVER);
        assertThat(client.failure).isEqualTo("data mismatch in ping 0, at byte 1029, after 0 pings");
    }

    @Test
    void saysWhyItWasRejected() {
        join(nic("10.0.0.1/24"), nic("10.0.0.2/24"));
        run(new Rping(Service.RC, 7175, 64, 1, 1024, false, false), FIVE, SERVER);
        assertThat(client.failure)
                .isEqualTo("10.0.0.2 rejected the connection: reason 8, nothing listens on that port");
    }

    @Test
    void anMtuBeyondTheServersPortIsRejected() {
        join(
                nic("10.0.0.1/24"),
                nic("10.0.0.2/24").withPort(PortConfig.named("nic").withMtu(1500)));
        run(new Rping(Service.RC, Rping.PORT, 64, 1, 2048, false, false), FIVE, SERVER);
        assertThat(client.failure).endsWith("reason 26, invalid MTU");
    }

    @Test
    void aReplyThatNamesNoQueuePairFailsTheRunAndNotTheNic() {
        Stage spoiler = packet -> {
            if (attribute(packet) == Mad.CM_REP) {
                body(packet, new CmRep()).localQp(0);
                new Icrc().store(packet.buffer(), packet.offset(), packet.layout());
                packet.changed();
            }
            return true;
        };
        join(nic("10.0.0.1/24").withStages(List.of(spoiler)), nic("10.0.0.2/24"));
        run(FIVE, FIVE, SERVER);
        assertThat(client.failure).startsWith("the server's terms are impossible: the peer's queue pair must be");
    }

    @Test
    void aRequestNamesTheNicsPartition() {
        List<Integer> keys = new ArrayList<>();
        Stage reader = packet -> attribute(packet) != Mad.CM_REQ
                || keys.add(body(packet, new CmReq()).partitionKey());
        RoceConfig roce = RoceConfig.DEFAULT.withPartitionKey(0x8005);
        join(
                nic("10.0.0.1/24").withRoce(roce),
                nic("10.0.0.2/24").withRoce(roce).withStages(List.of(reader)));
        run(FIVE, FIVE, SERVER);
        assertThat(keys).containsExactly(0x8005);
    }

    @Test
    void aServerGivesUpOnAClientThatVanishes() {
        join(nic("10.0.0.1/24"), nic("10.0.0.2/24"));
        server.start(FIVE.server(false));
        connectAndIdle(1);
        fabric.runFor(59 * Picos.SECOND);
        assertThat(server.ended).isFalse();
        fabric.runFor(2 * Picos.SECOND);
        assertThat(server.failure).isEqualTo("the client has been silent for a minute, after 0 pings");
    }

    @Test
    void vanishedClientsDoNotFillAPersistentServerForEver() {
        join(nic("10.0.0.1/24"), nic("10.0.0.2/24"));
        server.start(FIVE.server(true));
        Runnable oneMore = connectAndIdle(Server.MOST_CLIENTS + 1);
        fabric.runFor(61 * Picos.SECOND);
        assertThat(server.notes).containsExactly("10.0.0.1 is refused, since 1024 clients are connected");
        oneMore.run();
        fabric.runFor(Picos.SECOND);
        assertThat(server.notes)
                .hasSize(2)
                .endsWith("10.0.0.1: the client has been silent for a minute, after 0 pings");
    }

    /** Makes connections on which nothing is sent, and returns what makes one more. */
    private Runnable connectAndIdle(int count) {
        ConnectionManager manager = new ConnectionManager(client.nic());
        CmListener deaf = new CmListener() {
            @Override
            public void onEstablished(CmConnection connection) {}

            @Override
            public void onDisconnected() {}

            @Override
            public void onFailed(int reason, String message) {}
        };
        Runnable connect = () -> client.node.call(_ -> manager.connect(SERVER, Rping.PORT, Offer.of(17), deaf));
        IntStream.range(0, count).forEach(_ -> connect.run());
        return connect;
    }

    private static <H extends Header> H body(Packet packet, H view) {
        int mad = packet.offset() + packet.layout().rdmaOffset() + Bth.LENGTH + Deth.LENGTH;
        view.wrap(packet.buffer(), mad + Mad.LENGTH, mad + Mad.DATAGRAM_LENGTH);
        return view;
    }

    @Test
    void givesUpOnAnAbsentServer() {
        join(nic("10.0.0.1/24"), nic("10.0.0.3/24"));
        run(FIVE, FIVE, SERVER);
        assertThat(client.failure).isEqualTo("10.0.0.2 did not answer RDMA CM in 20 s");
    }

    @Test
    void randomManagementDatagramsDisturbNoConnection() {
        join(nic("10.0.0.1/24"), nic("10.0.0.2/24"));
        server.start(FIVE.server(true));
        Random random = new Random(1);
        FrameBuilder builder = new FrameBuilder();
        UnsafeBuffer frame = new UnsafeBuffer(new byte[512]);
        Envelope envelope = new Envelope()
                .macs(client.nic().config().mac(), server.nic().config().mac())
                .ip(IpAddress.parse("10.0.0.1"), SERVER);
        for (int i = 0; i < 3000; i++) {
            random.nextBytes(frame.byteArray());
            builder.roce(frame, 0, envelope, Opcode.UD | Opcode.SEND_ONLY, Mad.DATAGRAM_LENGTH)
                    .destinationQp(Mad.QP);
            builder.extension(new Deth(), Extension.DETH)
                    .queueKey(Mad.QUEUE_KEY)
                    .sourceQp(Mad.QP);
            frame.putInt(builder.payloadOffset(), 0x01070203, BIG_ENDIAN);
            frame.putShort(
                    builder.payloadOffset() + 16,
                    (short) (Mad.CM_REQ + Math.max(0, random.nextInt(14) - 6)),
                    BIG_ENDIAN);
            frame.putLong(builder.payloadOffset() + Mad.LENGTH + 8, 0x0106_0000L + Rping.PORT, BIG_ENDIAN);
            int length = builder.finish();
            client.node.call(nic -> nic.sendFrame(frame, 0, length));
            fabric.runFor(20 * Picos.MICROSECOND);
        }
        client.start(FIVE.client(SERVER));
        fabric.runFor(30 * Picos.SECOND);
        assertThat(client.notes).containsExactly("5 pings of 3000 bytes, all validated");
        assertThat(server.notes).as("some were taken for requests").hasSizeGreaterThan(20);
        assertThat(server.ended).isFalse();
    }

    private static int attribute(Packet packet) {
        int bth = packet.offset() + packet.layout().rdmaOffset();
        boolean isMad =
                packet.layout().has(Transport.ROCE) && packet.buffer().getByte(bth) == (Opcode.UD | Opcode.SEND_ONLY);
        return isMad ? packet.buffer().getShort(bth + Bth.LENGTH + Deth.LENGTH + 16, BIG_ENDIAN) : 0;
    }
}
