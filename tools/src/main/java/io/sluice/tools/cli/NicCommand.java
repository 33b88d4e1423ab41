package io.sluice.tools.cli;

import io.sluice.tools.nic.conform.ConformCommand;
import io.sluice.tools.nic.perftest.PerftestCommand;
import io.sluice.tools.nic.pingpong.PingpongCommand;
import io.sluice.tools.nic.rping.RpingCommand;
import io.sluice.tools.nic.vectors.VectorsCommand;
import io.sluice.tools.tss.KeysCommand;
import picocli.CommandLine.Command;

/** {@code sluice nic}. */
@Command(
        name = "nic",
        synopsisSubcommandLabel = "TEST",
        description = "Run a software RDMA NIC, as the client or the server of a test.",
        subcommands = {
            PerftestCommand.WriteBw.class,
            PerftestCommand.ReadBw.class,
            PerftestCommand.SendBw.class,
            PerftestCommand.AtomicBw.class,
            PerftestCommand.WriteLat.class,
            PerftestCommand.ReadLat.class,
            PerftestCommand.SendLat.class,
            PerftestCommand.AtomicLat.class,
            PingpongCommand.class,
            KeysCommand.class,
            RpingCommand.class,
            ConformCommand.class,
            VectorsCommand.class
        })
final class NicCommand {}
