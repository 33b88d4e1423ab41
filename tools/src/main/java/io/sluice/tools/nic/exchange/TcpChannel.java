package io.sluice.tools.nic.exchange;

import io.sluice.codec.ip.IpAddress;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.tcp.TcpConnection;
import io.sluice.engine.nic.tcp.TcpFailure;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A channel on the NIC's own TCP. */
public final class TcpChannel extends Channel {
    private final Nic nic;
    private final TcpConnection connection;
    private int wanted;
    private @Nullable Consumer<byte[]> reader;
    private @Nullable Runnable onClosed;
    private boolean ended;

    private TcpChannel(Nic nic, TcpConnection connection, boolean isClient, Consumer<String> onFailure) {
        super(isClient, onFailure);
        this.nic = nic;
        this.connection = connection;
        connection.onChange(this::look);
    }

    /** Connects to a server, and goes on trying for {@link #RETRY_FOR_PS} if it refuses. */
    public static void dial(Nic nic, IpAddress server, int port, Consumer<Channel> then, Consumer<String> onFailure) {
        dial(nic, server, port, nic.nowPs() + RETRY_FOR_PS, then, onFailure);
    }

    /** Waits for one client, and refuses any after it. */
    public static void accept(Nic nic, int port, Consumer<Channel> then, Consumer<String> onFailure) {
        nic.tcp().listen(port, connection -> {
            nic.tcp().stopListening(port);
            then.accept(new TcpChannel(nic, connection, false, onFailure));
        });
    }

    private static void dial(
            Nic nic, IpAddress server, int port, long untilPs, Consumer<Channel> then, Consumer<String> onFailure) {
        TcpConnection connection = nic.tcp().connect(server, port);
        connection.onChange(() -> {
            TcpFailure failure = connection.failure();
            if (connection.isOpen()) {
                then.accept(new TcpChannel(nic, connection, true, onFailure));
            } else if (failure == TcpFailure.REFUSED && Picos.isBefore(nic.nowPs(), untilPs)) {
                nic.createTimer(_ -> dial(nic, server, port, untilPs, then, onFailure))
                        .set(nic.nowPs() + RETRY_EVERY_PS);
            } else if (failure != null) {
                onFailure.accept(server + " " + failure.text() + " on TCP port " + port + "; is the server running?");
            }
        });
    }

    @Override
    public IpAddress localAddress() {
        return connection.localAddress();
    }

    @Override
    public IpAddress remoteAddress() {
        return connection.remoteAddress();
    }

    @Override
    public void send(byte[] message) {
        if (!connection.write(message) && connection.failure() == null) {
            fail(remoteAddress() + " does not read what it is sent");
        }
    }

    @Override
    public void receive(int length, Consumer<byte[]> then) {
        wanted = length;
        reader = then;
        look();
    }

    @Override
    public boolean hasMessage() {
        return connection.available() > 0;
    }

    @Override
    public boolean peerHasClosed() {
        return connection.peerHasClosed();
    }

    @Override
    public void close(Runnable then) {
        onClosed = then;
        connection.close();
        nic.createTimer(_ -> endClosing()).set(nic.nowPs() + LINGER_PS);
        look();
    }

    @Override
    public void abort() {
        ended = true;
        connection.abort();
    }

    private void look() {
        TcpFailure failure = connection.failure();
        Consumer<byte[]> waiting = reader;
        if (ended) {
            return;
        }
        if (onClosed != null) {
            if (failure != null || (connection.peerHasClosed() && connection.isFlushed())) {
                endClosing();
            }
        } else if (waiting != null && connection.available() >= wanted) {
            reader = null;
            waiting.accept(Objects.requireNonNull(connection.read(wanted)));
            look();
        } else if (failure != null) {
            fail(remoteAddress() + " " + failure.text() + " before the test was over");
        } else if (waiting != null && connection.peerHasClosed()) {
            fail(remoteAddress() + " closed the connection before the test was over; " + Session.SAME_OPTIONS);
        }
    }

    private void endClosing() {
        if (!ended) {
            ended = true;
            Objects.requireNonNull(onClosed).run();
        }
    }
}
