package io.sluice.tools.nic.conform;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.engine.offload.Stage;
import io.sluice.fabric.Fabric;
import io.sluice.tools.nic.NicHost;
import io.sluice.tools.nic.VirtualHost;
import io.sluice.tools.nic.conform.script.Ability;
import io.sluice.tools.nic.conform.script.Case;
import io.sluice.tools.nic.conform.script.Selection;
import io.sluice.tools.nic.conform.script.Terms;
import io.sluice.tools.nic.conform.script.Timing;
import io.sluice.tools.nic.perftest.PerftestCommand;
import io.sluice.tools.nic.rping.Rping;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.agrona.concurrent.UnsafeBuffer;
import picocli.CommandLine;

/** The tester and a Sluice NIC under test, in virtual time. */
final class Rig implements AutoCloseable {
    static final int LENGTH = 16_384;
    private static final int OWN_QP = 0x77;

    private final SlabPool pool = new SlabPool(64 << 20);
    private final Fabric fabric = new Fabric(pool, Long.MAX_VALUE - Picos.SECOND);
    private final NicConfig testerConfig;
    private final IpAddress address;
    private final List<Endpoint> services = new ArrayList<>();
    private final List<QueuePair> queuePairs = new ArrayList<>();
    final VirtualHost device;
    MemoryRegion region;
    int mtu = 1024;
    Suite suite;

    Rig(UnaryOperator<NicConfig> both, boolean ipv6, List<Stage> stages) {
        testerConfig = both.apply(NicConfig.of(IpPrefix.parse(ipv6 ? "2001:db8::1/64" : "198.18.0.1/24")));
        var own = IpPrefix.parse(ipv6 ? "2001:db8::2/64" : "198.18.0.2/24");
        address = own.address();
        device = new VirtualHost(fabric, pool, both.apply(NicConfig.of(own)).withStages(stages));
    }

    Rig(Stage... stages) {
        this(config -> config, false, List.of(stages));
    }

    Rig with(Endpoint endpoint) {
        services.add(endpoint);
        return this;
    }

    Rig rping() {
        device.start(new Rping(Service.RC, Rping.PORT, LENGTH, 0, mtu, false, false).server(true));
        return with(new RpingServer(Rping.PORT));
    }

    /** Starts the server again half a second after each end, as a shell's loop would. */
    Rig perftest(PerftestServer.Program program, Supplier<PerftestCommand> command) {
        int port = 18_515 + services.size();
        var line = new CommandLine(command.get());
        line.parseArgs("--port", "udp:2@1", "--ip", "198.18.0.2/24", "-p", Integer.toString(port));
        device.start(_ -> serve(line.getCommand()));
        return with(new PerftestServer(program, port));
    }

    /** One QP of each kind that the cases need, which a reset makes anew. */
    Rig resettableQps() {
        qps(List.of(0x20), 0xFF_FFF0, Set.of(Ability.WRITE, Ability.READ, Ability.ATOMIC, Ability.SEND), true);
        var main = region;
        qps(List.of(0x30), 5, Set.of(Ability.READ), true);
        region = main;
        return this;
    }

    Rig qps(List<Integer> numbers, int psn, Set<Ability> allows, boolean resets) {
        var bytes = new byte[LENGTH];
        new Random(1).nextBytes(bytes);
        var rights = allows.contains(Ability.WRITE) ? Access.ALL : Set.of(Access.REMOTE_READ);
        region = device.nic().memory().register(new UnsafeBuffer(bytes), rights);
        Runnable make = () -> device.node.call(nic -> numbers.forEach(number -> connect(nic, number, psn, allows)));
        make.run();
        Supplier<CompletableFuture<Integer>> reset = () -> {
            make.run();
            return CompletableFuture.completedFuture(0);
        };
        var described = new Terms.Region(region.address(), region.key(), LENGTH);
        return with(new DescribedQps(numbers, OWN_QP, psn, described, allows, resets ? reset : null));
    }

    List<Outcome> run(String... names) {
        var timing = Timing.live(2 * Picos.SECOND, 50 * Picos.MILLISECOND);
        var cases = Selection.of(Case.all(), Case::name, List.of(names), List.of());
        var setup = new Setup(address, services, mtu, timing, 10 * Picos.SECOND, 1);
        suite = new Suite(setup, cases, new Reports(Path.of("failures"))::text);
        var tester = new VirtualHost(fabric, pool, suite.adapt(testerConfig));
        fabric.connect(tester.node, 0, device.node, 0, 10_000_000_000L, Picos.MICROSECOND);
        tester.start(suite);
        VirtualHost.await(fabric, 600 * Picos.SECOND, tester);
        assertThat(suite.outcomes()).hasSameSizeAs(cases);
        return suite.outcomes();
    }

    @Override
    public void close() {
        fabric.stop();
        assertThat(pool.inUse()).isZero();
    }

    private void connect(Nic nic, int number, int psn, Set<Ability> allows) {
        queuePairs.stream().filter(old -> old.number() == number).forEach(QueuePair::close);
        queuePairs.removeIf(old -> old.number() == number);
        var queuePair = nic.createQueuePair(
                QueuePairConfig.of(Service.RC, nic.createCompletionQueue(1024)).withNumber(number));
        var buffer = nic.memory().registerEmpty(LENGTH, Set.of(Access.LOCAL_WRITE));
        for (int i = 0; allows.contains(Ability.SEND) && i < 64; i++) {
            queuePair.post(new WorkRequest().receive(buffer, 0, LENGTH));
        }
        var tester = testerConfig.addresses().getFirst().address();
        queuePair.connect(Peer.of(tester, OWN_QP).withReceivePsn(psn).withMtu(mtu));
        queuePairs.add(queuePair);
    }

    private void serve(PerftestCommand command) {
        command.program().start(new NicHost() {
            @Override
            public Nic nic() {
                return device.nic();
            }

            @Override
            public void print(String line) {}

            @Override
            public void note(String line) {}

            @Override
            public void finish() {
                nic().createTimer(_ -> serve(command)).set(nic().nowPs() + 500 * Picos.MILLISECOND);
            }

            @Override
            public void fail(String message) {
                finish();
            }
        });
    }
}
