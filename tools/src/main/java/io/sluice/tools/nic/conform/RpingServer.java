package io.sluice.tools.nic.conform;

import io.sluice.codec.frame.Envelope;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.cm.CmConnection;
import io.sluice.engine.nic.cm.CmListener;
import io.sluice.engine.nic.cm.Offer;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.tools.nic.conform.script.Ability;
import io.sluice.tools.nic.conform.script.Case;
import io.sluice.tools.nic.conform.script.Terms;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** rping's server, reached by RDMA CM, through which the tester sets its first PSN, timeout and retry count. */
record RpingServer(int port) implements Endpoint {
    private static final class Events implements CmListener {
        private final Strand strand;
        private final CompletableFuture<Connection> result;
        private final Function<Peer, Terms> terms;
        private boolean disconnected;

        Events(Strand strand, CompletableFuture<Connection> result, Function<Peer, Terms> terms) {
            this.strand = strand;
            this.result = result;
            this.terms = terms;
        }

        @Override
        public void onEstablished(CmConnection connection) {
            result.complete(new Connection(terms.apply(connection.peer()), _ -> {
                connection.disconnect();
                strand.await(() -> disconnected, strand.nowPs() + DISCONNECT_PS);
            }));
        }

        @Override
        public void onDisconnected() {
            disconnected = true;
            strand.wake();
        }

        @Override
        public void onFailed(int reason, String message) {
            result.completeExceptionally(new Unreachable(message));
        }
    }

    private static final long DISCONNECT_PS = 3 * Picos.SECOND;

    @Override
    public String label() {
        return "rping on port " + port;
    }

    @Override
    public Set<Ability> abilities() {
        return Set.of(Ability.RPING);
    }

    @Override
    public Connection connect(Bench bench, Case test) {
        Setup setup = bench.setup;
        Envelope envelope = bench.envelope();
        Connection connection = bench.persist(result -> {
            Offer offer = Offer.of(bench.freshQp())
                    .withReceivePsn(test.firstPsn((int) bench.random.nextLong()))
                    .withMtu(setup.mtu())
                    .withTimeout(test.timeout(setup.timing()))
                    .withRetries(test.retries());
            Function<Peer, Terms> terms = peer -> new Terms(
                    envelope,
                    offer.queuePair(),
                    peer.queuePair(),
                    peer.sendPsn(),
                    peer.receivePsn(),
                    peer.mtu(),
                    Terms.Region.NONE,
                    abilities());
            bench.manager().connect(setup.address(), port, offer, new Events(bench.strand, result, terms));
        });
        // The RTU must not be overtaken.
        bench.strand.sleep(setup.timing().quietPs());
        return connection;
    }
}
