package io.sluice.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.live.config.Threading;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The stream socket against clients that QEMU would never be. */
@Timeout(120)
class QemuSocketTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void badClientsAreCountedAndTheNextIsAccepted(Threading threading) throws Exception {
        try (LiveNode<Probe> node = start(threading)) {
            Probe probe = Probe.of(node);
            try (SocketChannel client = connect()) {
                for (byte piece : HexFormat.of().parseHex("00000002aabb" + "00000000")) {
                    client.write(ByteBuffer.wrap(new byte[] {piece}));
                }
                client.write(ByteBuffer.allocate(4 + 60_000).putInt(0, 60_000));
                client.write(ByteBuffer.wrap(HexFormat.of().parseHex("00000001cc" + "00000040dd")));
            }
            assertThat(List.of(probe.next(), probe.next(), probe.next(), probe.next(), probe.next()))
                    .containsExactly(true, new byte[] {-86, -69}, new byte[0], new byte[] {-52}, false);

            try (SocketChannel client = connect()) {
                client.write(ByteBuffer.wrap("GET / HTTP/1.1\r\n".getBytes(StandardCharsets.US_ASCII)));
                assertThat(List.of(probe.next(), probe.next())).containsExactly(true, false);
            }
            assertThat(Probe.counter(node, "port_rx_drop_too_long")).isEqualTo(1);
            assertThat(Probe.counter(node, "port_rx_drop_malformed")).isEqualTo(2);
            Probe.closeAndCheck(node);
        }
        assertThat(socket()).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource
    void aClientThatDoesNotReadHoldsTheEngineBack(Threading threading) throws Exception {
        try (LiveNode<Probe> node = start(threading);
                SocketChannel client = connect()) {
            assertThat(node.awaitLinks(Eventually.LIMIT)).isTrue();
            Probe.send(
                    node,
                    IntStream.range(0, 3_000).mapToObj(i -> new byte[1_000 + i]).toArray());
            Eventually.until("frames sent", () -> Probe.counter(node, "port_tx_packets") > 0);
            assertThat(node.<Integer>call((probe, _) -> probe.toSend.size())).isGreaterThan(2_000);

            DataInputStream in = new DataInputStream(Channels.newInputStream(client));
            for (int i = 0; i < 3_000; i++) {
                assertThat(in.readNBytes(in.readInt())).hasSize(1_000 + i);
            }
            Probe.closeAndCheck(node);
        }
    }

    @Test
    void onlyAStaleSocketIsReplaced() throws IOException {
        Files.writeString(socket(), "notes");
        assertThatThrownBy(() -> start(Threading.SHARED)).hasMessageContaining("exists and is not a socket");
        assertThat(socket()).hasContent("notes");
        Files.delete(socket());

        try (ServerSocketChannel other = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            other.bind(UnixDomainSocketAddress.of(socket()));
            assertThatThrownBy(() -> start(Threading.SHARED)).hasMessageContaining("another program listens");
        }
        try (LiveNode<Probe> _ = start(Threading.SHARED)) {
            Files.move(Files.writeString(folder.resolve("new"), "notes"), socket(), StandardCopyOption.ATOMIC_MOVE);
        }
        assertThat(socket()).hasContent("notes");
    }

    private Path socket() {
        return folder.resolve("vm.sock");
    }

    private LiveNode<Probe> start(Threading threading) {
        return LiveNode.start(Probe.config(threading, "qemu:" + socket()), Probe::new);
    }

    private SocketChannel connect() throws IOException {
        return SocketChannel.open(UnixDomainSocketAddress.of(socket()));
    }
}
