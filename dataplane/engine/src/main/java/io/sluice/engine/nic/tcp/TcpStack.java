package io.sluice.engine.nic.tcp;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.Tcp;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.DropReason;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.adapter.Adapter;
import io.sluice.engine.nic.adapter.Outbox;
import io.sluice.engine.nic.adapter.Receiver;
import io.sluice.engine.timer.Timer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A NIC's TCP connections and listening ports. Use it only on the NIC's thread. */
public final class TcpStack implements Receiver {
    public static final int MAX_CONNECTIONS = 64;

    private static final int FIRST_EPHEMERAL_PORT = 0xC000;
    private static final int LAST_PORT = 0xFFFF;
    private static final int WAITING_RESETS = 16;

    private final Adapter adapter;
    private final Outbox resets;
    private final Timer timer;
    private final Map<Ends, TcpConnection> connections = new LinkedHashMap<>();
    private final Map<Integer, Consumer<TcpConnection>> listeners = new HashMap<>();
    private long timeouts;
    private long refusals;
    private long overflows;

    public TcpStack(Adapter adapter) {
        this.adapter = adapter;
        resets = adapter.outbox(adapter.priorityOf(0, true), WAITING_RESETS);
        timer = adapter.timers().create(this::onTimer);
    }

    /**
     * Accepts connections to this port at any of the NIC's addresses, and hands each over once it is open.
     *
     * @throws IllegalArgumentException if the port is out of range or in use
     */
    public void listen(int port, Consumer<TcpConnection> onAccepted) {
        if (listeners.putIfAbsent(checked(port), onAccepted) != null) {
            throw new IllegalArgumentException("TCP port " + port + " is in use");
        }
    }

    /** Refuses further connections to this port. Those that have been handed over go on. */
    public void stopListening(int port) {
        List.copyOf(connections.values()).stream()
                .filter(connection -> connection.ends().localPort() == port && connection.isHalfOpen())
                .forEach(TcpConnection::abort);
        listeners.remove(port);
    }

    /**
     * Starts to open a connection.
     *
     * @throws IllegalArgumentException if the port is out of range, or the NIC has no address of this family
     * @throws IllegalStateException if the NIC has {@link #MAX_CONNECTIONS} in use
     */
    public TcpConnection connect(IpAddress address, int port) {
        IpAddress source = adapter.sourceFor(address.high(), address.low());
        if (source == null) {
            throw new IllegalArgumentException("the NIC has no address from which to reach " + address);
        }
        if (!makeRoom()) {
            throw new IllegalStateException("a NIC holds at most " + MAX_CONNECTIONS + " TCP connections");
        }
        Ends ends;
        do {
            int localPort = FIRST_EPHEMERAL_PORT | ((int) adapter.random().nextLong() & LAST_PORT);
            ends = new Ends(source, localPort, address, checked(port));
        } while (connections.containsKey(ends) || isListening(ends.localPort()));
        return open(ends, null);
    }

    /** Adds its counters to the map, by name. */
    public void report(Map<String, Long> counters) {
        counters.put("tcp_timeouts", timeouts);
        counters.put("tcp_refused", refusals);
        counters.put("tcp_table_full", overflows);
    }

    @Override
    public void receive(long nowPs, Frame frame) {
        Segment segment = Segment.of(frame);
        if (segment == null) {
            adapter.drop(frame, DropReason.BAD_CHECKSUM);
            return;
        }
        adapter.consume(frame);
        TcpConnection connection = connections.get(segment.ends());
        boolean opens = (segment.flags() & (Tcp.SYN | Tcp.ACK | Tcp.RST)) == Tcp.SYN;
        if (connection != null && opens && connection.isOver()) {
            connection.abort(); // The peer is using its port again.
            connection = null;
        }
        if (connection != null) {
            connection.onSegment(nowPs, segment);
        } else if (opens && isListening(segment.ends().localPort()) && makeRoom()) {
            open(segment.ends(), segment);
        } else {
            refuse(segment);
        }
    }

    /** Hands over a connection that has become open, unless this end opened it. */
    void accept(TcpConnection connection) {
        Consumer<TcpConnection> listener = listeners.get(connection.ends().localPort());
        if (listener != null) {
            listener.accept(connection);
        }
    }

    boolean isListening(int port) {
        return listeners.containsKey(port);
    }

    void refuse(Segment segment) {
        if (!segment.has(Tcp.RST) && !segment.ends().remote().isMulticast()) {
            refusals++;
            send(segment.refusal());
        }
    }

    void send(Segment reset) {
        Frame frame = reset.toFrame(adapter);
        if (frame != null) {
            resets.send(frame);
        }
    }

    void forget(TcpConnection connection) {
        connections.remove(connection.ends());
    }

    void countTimeout() {
        timeouts++;
    }

    /** One timer serves all, since timers are never freed. */
    void wakeBy(long deadlinePs) {
        timer.setNoLaterThan(deadlinePs);
    }

    private TcpConnection open(Ends ends, @Nullable Segment syn) {
        TcpConnection connection = new TcpConnection(this, adapter, ends, syn);
        connections.put(ends, connection);
        wakeBy(connection.deadlinePs());
        return connection;
    }

    /** At the bound, the oldest connection that no program is using gives way. */
    private boolean makeRoom() {
        if (connections.size() == MAX_CONNECTIONS) {
            overflows++;
            connections.values().stream()
                    .filter(connection -> connection.isOver() || connection.isHalfOpen())
                    .findFirst()
                    .ifPresent(TcpConnection::abort);
        }
        return connections.size() < MAX_CONNECTIONS;
    }

    private void onTimer(long nowPs) {
        for (TcpConnection connection : List.copyOf(connections.values())) {
            if (connections.containsValue(connection) && !Picos.isBefore(nowPs, connection.deadlinePs())) {
                connection.onDeadline(nowPs);
            }
        }
        connections.values().forEach(connection -> wakeBy(connection.deadlinePs()));
    }

    private static int checked(int port) {
        if (port < 1 || port > LAST_PORT) {
            throw new IllegalArgumentException("a TCP port is from 1 to " + LAST_PORT + ", not " + port);
        }
        return port;
    }
}
