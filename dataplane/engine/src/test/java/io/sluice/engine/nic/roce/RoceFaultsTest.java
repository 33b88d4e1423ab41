package io.sluice.engine.nic.roce;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.congestion.control.Controls;
import io.sluice.congestion.dcqcn.Dcqcn;
import io.sluice.congestion.dctcp.Dctcp;
import io.sluice.congestion.hpcc.Hpcc;
import io.sluice.congestion.plugin.Settings;
import io.sluice.congestion.swift.Swift;
import io.sluice.congestion.time.Picos;
import io.sluice.congestion.timely.Timely;
import io.sluice.engine.nic.FaultRun;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.Service;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RoceFaultsTest {
    private static final List<Operation> ALL =
            List.of(Operation.SEND, Operation.WRITE, Operation.READ, Operation.FETCH_ADD, Operation.COMPARE_SWAP);

    @ParameterizedTest
    @EnumSource(RoceConfig.Recovery.class)
    void reliableConnections(RoceConfig.Recovery recovery) {
        var rules = new FaultRun.Rules(
                Service.RC,
                ALL,
                true,
                List.of(FaultRun.Mishap.values()),
                (nic, random) -> options(nic, random, recovery));

        var totals = FaultRun.seeds(150, rules);

        Stream.of(
                        "packet_seq_err",
                        "implied_nak_seq_err",
                        "local_ack_timeout_err",
                        "rnr_nak_retry_err",
                        "duplicate_request",
                        "rx_icrc_encapsulated",
                        "rp_cnp_handled",
                        "req_remote_access_errors",
                        "req_transport_retries_exceeded")
                .filter(name -> Long.getLong("seed") == null)
                .forEach(name -> assertThat(totals.get(name)).as(name).isPositive());
    }

    @Test
    void unreliableConnections() {
        var recoveries = RoceConfig.Recovery.values();
        FaultRun.seeds(
                100,
                new FaultRun.Rules(
                        Service.UC,
                        ALL.subList(0, 2),
                        true,
                        List.of(),
                        (nic, random) -> options(nic, random, recoveries[random.nextInt(recoveries.length)])));
    }

    @Test
    void datagrams() {
        FaultRun.seeds(
                60,
                new FaultRun.Rules(
                        Service.UD,
                        List.of(Operation.SEND),
                        true,
                        List.of(),
                        (nic, random) -> options(nic, random, RoceConfig.Recovery.GO_BACK_N)));
    }

    static Controls anyControls(SplittableRandom random) {
        List<Controls> controls = List.of(
                Controls.NONE,
                Controls.NONE,
                new Dcqcn().with(Settings.DEFAULTS),
                new Dctcp().with(Settings.DEFAULTS),
                new Timely().with(Settings.DEFAULTS),
                new Swift().with(Settings.DEFAULTS),
                new Hpcc().with(Settings.DEFAULTS));
        return controls.get(random.nextInt(controls.size()));
    }

    private static NicConfig options(NicConfig nic, SplittableRandom random, RoceConfig.Recovery recovery) {
        return nic.withRoce(RoceConfig.DEFAULT
                .withRecovery(recovery)
                .withVersion1(random.nextInt(5) == 0)
                .withCongestion(anyControls(random))
                .withSendWindow(random.nextBoolean() ? 256 : random.nextInt(1, 20))
                .withAckInterval(random.nextInt(1, 20))
                .withAckDelayPs(random.nextInt(3) == 0 ? random.nextLong(5 * Picos.MICROSECOND) : 0)
                .withCnpDelayPs(random.nextLong(2 * Picos.MICROSECOND))
                .withReorderPackets(random.nextInt(3) == 0 ? random.nextInt(1, 10) : 4096)
                .withReorderTimeoutPs(random.nextLong(80 * Picos.MICROSECOND)));
    }
}
