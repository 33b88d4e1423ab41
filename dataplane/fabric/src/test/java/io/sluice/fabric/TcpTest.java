package io.sluice.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decisions;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.tcp.TcpConnection;
import io.sluice.engine.nic.tcp.TcpFailure;
import io.sluice.engine.nic.tcp.TcpStack;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TcpTest {
    private static final int PORT = 18515;

    private final SlabPool pool = new SlabPool(64 << 20);
    private final Fabric fabric = new Fabric(pool, Long.MAX_VALUE - Picos.MILLISECOND);
    private final List<TcpConnection> accepted = new ArrayList<>();
    private Node<Nic> client;
    private Node<Nic> server;
    private IpAddress serverAddress;

    /** Writes its bytes as room appears, closes, and keeps what it reads. */
    private static final class Talker {
        final ByteArrayOutputStream heard = new ByteArrayOutputStream();
        final byte[] says;
        TcpConnection connection;
        int said;

        Talker(Random random) {
            says = new byte[random.nextInt(100_000)];
            random.nextBytes(says);
        }

        void use(TcpConnection opened) {
            connection = opened;
            connection.onChange(this::go);
            go();
        }

        void go() {
            heard.writeBytes(connection.read(connection.available()));
            while (said < says.length
                    && connection.write(Arrays.copyOfRange(says, said, Math.min(says.length, said + 3001)))) {
                said += 3001;
            }
            if (said >= says.length) {
                connection.close();
            }
        }
    }

    private void join(String prefix, String length) {
        client = nic(prefix + "1/" + length);
        server = nic(prefix + "2/" + length);
        serverAddress = IpAddress.parse(prefix + "2");
        fabric.connect(client, 0, server, 0, 10_000_000_000L, Picos.MICROSECOND);
    }

    private Node<Nic> nic(String address) {
        return fabric.add(
                links -> new Nic(NicConfig.of(IpPrefix.parse(address)), pool, links, Decisions.IGNORE, fabric.nowPs()));
    }

    private TcpConnection connect(int port) {
        var made = new ArrayList<TcpConnection>();
        client.call(nic -> made.add(nic.tcp().connect(serverAddress, port)));
        fabric.runFor(10 * Picos.MILLISECOND);
        return made.getFirst();
    }

    private TcpConnection openPair() {
        join("10.0.0.", "24");
        server.call(nic -> nic.tcp().listen(PORT, accepted::add));
        return connect(PORT);
    }

    private static long counter(Node<Nic> node, String name) {
        var counters = new HashMap<String, Long>();
        node.engine().tcp().report(counters);
        return counters.get(name);
    }

    @AfterEach
    void poolIsWhole() {
        fabric.stop();
        assertThat(pool.inUse()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.,24", "fd00::,64"})
    void bytesArriveOnceAndInOrderThroughLossAndDamage(String prefix, String length) {
        join(prefix, length);
        for (int seed = 0; seed < 40; seed++) {
            var random = new Random(seed);
            for (var node : List.of(client, server)) {
                node.wire(0).loseFrames(frame -> {
                    if (frame.layout().has(Transport.TCP) && random.nextInt(20) == 0) {
                        int at = frame.offset() + frame.length() - 1 - random.nextInt(6);
                        frame.buffer().putByte(at, (byte) (frame.buffer().getByte(at) ^ 4));
                    }
                    return frame.layout().has(Transport.TCP) && random.nextInt(10) == 0;
                });
            }
            var one = new Talker(random);
            var other = new Talker(random);
            int port = 1000 + seed;
            server.call(nic -> nic.tcp().listen(port, other::use));
            client.call(nic -> one.use(nic.tcp().connect(serverAddress, port)));
            fabric.runFor(120 * Picos.SECOND);

            assertThat(one.heard.toByteArray()).as("seed " + seed).isEqualTo(other.says);
            assertThat(other.heard.toByteArray()).as("seed " + seed).isEqualTo(one.says);
            assertThat(List.of(one.connection, other.connection))
                    .as("seed " + seed)
                    .allMatch(end -> end.peerHasClosed() && end.isFlushed() && end.failure() == null);
        }
        assertThat(counter(client, "tcp_timeouts")).isPositive();
    }

    @Test
    void aClosedPortRefuses() {
        openPair();
        assertThat(connect(PORT + 1).failure()).isEqualTo(TcpFailure.REFUSED);
        server.call(nic -> nic.tcp().stopListening(PORT));
        assertThat(connect(PORT).failure()).isEqualTo(TcpFailure.REFUSED);
        assertThat(accepted).singleElement().matches(TcpConnection::isOpen);
    }

    @Test
    void anAbortResetsThePeer() {
        var connection = openPair();
        server.call(_ -> accepted.getFirst().abort());
        fabric.runFor(Picos.MILLISECOND);
        assertThat(connection.failure()).isEqualTo(TcpFailure.RESET);
    }

    @Test
    void anIdleConnectionLastsUntilThePeerVanishes() {
        var connection = openPair();
        fabric.runFor(10 * TcpConnection.PATIENCE_PS);
        assertThat(connection.isOpen()).isTrue();

        server.wire(0).loseFrames(_ -> true);
        var late = connect(PORT);
        fabric.runFor(TcpConnection.PATIENCE_PS + 2 * Picos.SECOND);
        assertThat(connection.failure()).isEqualTo(TcpFailure.SILENT);
        assertThat(late.failure()).isEqualTo(TcpFailure.UNANSWERED);
    }

    @Test
    void aReaderThatWaitsHoldsTheWriterBackEvenIfItsWindowUpdateIsLost() {
        var connection = openPair();
        var buffer = new byte[TcpConnection.BUFFER_BYTES];
        for (boolean fits : new boolean[] {true, true, false}) {
            client.call(_ -> assertThat(connection.write(buffer)).isEqualTo(fits));
            fabric.runFor(2 * TcpConnection.PATIENCE_PS);
        }
        server.wire(0).loseFrames(_ -> true);
        server.call(_ -> assertThat(accepted.getFirst().read(buffer.length)).isNotNull());
        fabric.runFor(Picos.MILLISECOND);
        server.wire(0).loseFrames(_ -> false);
        fabric.runFor(3 * Picos.SECOND);
        assertThat(accepted.getFirst().available()).isEqualTo(buffer.length);
    }

    @Test
    void connectionsAreBounded() {
        openPair();
        for (int i = 1; i < TcpStack.MAX_CONNECTIONS; i++) {
            assertThat(connect(PORT).isOpen()).isTrue();
        }
        assertThatThrownBy(() -> connect(PORT)).hasMessageContaining("at most 64 TCP connections");
        assertThat(counter(client, "tcp_table_full")).isOne();
    }
}
