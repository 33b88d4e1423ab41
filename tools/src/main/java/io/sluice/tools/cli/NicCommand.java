package io.sluice.tools.cli;

import io.sluice.tools.nic.rping.RpingCommand;
import picocli.CommandLine.Command;

/** {@code sluice nic}. */
@Command(
        name = "nic",
        synopsisSubcommandLabel = "TEST",
        description = "Run a software RDMA NIC, as the client or the server of a test.",
        subcommands = {RpingCommand.class})
final class NicCommand {}
