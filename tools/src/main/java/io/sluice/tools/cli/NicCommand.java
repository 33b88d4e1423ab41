package io.sluice.tools.cli;

import picocli.CommandLine.Command;

/** {@code sluice nic}. */
@Command(
        name = "nic",
        synopsisSubcommandLabel = "TEST",
        description = "Run a software RDMA NIC, as the client or the server of a test.",
        subcommands = {})
final class NicCommand {}
