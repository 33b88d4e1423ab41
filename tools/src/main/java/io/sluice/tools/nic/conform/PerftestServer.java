package io.sluice.tools.nic.conform;

import io.sluice.codec.frame.Envelope;
import io.sluice.congestion.control.Connection;
import io.sluice.tools.nic.conform.script.Ability;
import io.sluice.tools.nic.conform.script.Case;
import io.sluice.tools.nic.conform.script.Terms;
import io.sluice.tools.nic.conform.script.Tester;
import io.sluice.tools.nic.exchange.Channel;
import io.sluice.tools.nic.exchange.TcpChannel;
import io.sluice.tools.nic.perftest.Keys;
import io.sluice.tools.nic.perftest.Kind;
import io.sluice.tools.nic.perftest.PerftestExchange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One of perftest's bandwidth servers. It serves one connection and ends, so it must be run in a loop. */
record PerftestServer(Program program, int port) implements Endpoint {
    /** Each grants only the right that its test needs, and only one posts buffers. */
    record Program(String name, Kind kind, Set<Ability> abilities) {}

    static final Program WRITE = new Program("ib_write_bw", Kind.WRITE_BW, Set.of(Ability.WRITE, Ability.NO_BUFFERS));
    static final Program READ =
            new Program("ib_read_bw", Kind.READ_BW, Set.of(Ability.READ, Ability.READ_ONLY, Ability.NO_BUFFERS));
    static final Program SEND = new Program("ib_send_bw", Kind.SEND_BW, Set.of(Ability.SEND));
    static final Program ATOMIC =
            new Program("ib_atomic_bw", Kind.ATOMIC_BW, Set.of(Ability.ATOMIC, Ability.NO_BUFFERS));
    static final List<Program> PROGRAMS = List.of(WRITE, READ, SEND, ATOMIC);

    private static final int OUTSTANDING_READS = 4;

    @Override
    public String label() {
        return program.name() + " on port " + port;
    }

    @Override
    public Set<Ability> abilities() {
        return program.abilities();
    }

    @Override
    public Connection connect(Bench bench, Case test) {
        Envelope envelope = bench.envelope();
        int psn = test.firstPsn((int) bench.random.nextLong());
        return bench.persist(result -> TcpChannel.dial(
                bench.nic,
                bench.setup.address(),
                port,
                channel -> exchange(bench, channel, envelope, psn, result),
                problem -> result.completeExceptionally(new Unreachable(problem))));
    }

    private void exchange(
            Bench bench, Channel channel, Envelope envelope, int psn, CompletableFuture<Connection> result) {
        PerftestExchange exchange = new PerftestExchange(channel, program.kind());
        Keys mine = new Keys(OUTSTANDING_READS, bench.freshQp(), psn, 0, 0, channel.localAddress());
        List<Keys> answer = new ArrayList<>();
        Runnable ready = () -> {
            Keys theirs = answer.getFirst();
            Terms.Region region = new Terms.Region(theirs.address(), theirs.remoteKey(), 0);
            Terms terms = new Terms(
                    envelope,
                    mine.queuePair(),
                    theirs.queuePair(),
                    psn,
                    theirs.psn(),
                    exchange.mtu(),
                    region,
                    abilities());
            result.complete(new Connection(terms, tester -> close(channel, tester)));
        };
        Runnable afterKeys = isSend() ? () -> exchange.barrier(ready) : ready;
        exchange.greet(bench.setup.mtu(), () -> exchange.swapKeys(List.of(mine), answer::addAll, afterKeys));
    }

    /** The SEND server watches its completions and not its socket. */
    private void close(Channel channel, Tester tester) {
        if (isSend()) {
            tester.spoil();
        }
        channel.abort();
    }

    private boolean isSend() {
        return program.kind() == Kind.SEND_BW;
    }
}
