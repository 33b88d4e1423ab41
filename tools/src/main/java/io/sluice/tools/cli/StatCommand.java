package io.sluice.tools.cli;

import io.sluice.engine.switching.SwitchTables;
import io.sluice.live.LiveException;
import io.sluice.live.stat.CounterSnapshot;
import io.sluice.live.stat.RunDirectory;
import io.sluice.tools.report.CounterReport;
import io.sluice.tools.report.StatJson;
import io.sluice.tools.report.TableReport;
import io.sluice.tools.text.Json;
import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Spelling;
import io.sluice.tools.text.Table;
import java.io.Console;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code sluice stat}. */
@Command(
        name = "stat",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Show a switch's counters and tables, or the last counters of one that crashed.")
final class StatCommand implements Runnable {
    private static final String CLEAR_SCREEN = "\033[H\033[2J";

    @Spec
    CommandSpec spec;

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The switch; needed only if there are several.")
    @Nullable
    String name;

    @Option(names = "--all", description = "Show counters that are zero, and every row of the tables.")
    boolean all;

    @Option(names = "--watch", description = "Show them each second, with rates, until interrupted.")
    boolean watch;

    @Option(names = "--json", description = "Print everything as JSON; with --watch, one object a line.")
    boolean json;

    @Option(names = "--clear", description = "Have the switch count from zero again.")
    boolean clear;

    @Override
    public void run() {
        RunDirectory directory = RunDirectory.standard();
        String chosen = choose(directory);
        if (clear) {
            directory.clearCounters(chosen);
            spec.commandLine().getErr().println("cleared the counters of " + chosen);
        }
        if (watch) {
            watch(directory, chosen);
        } else if (json || !clear) {
            Sluice.print(spec.commandLine().getOut(), report(directory, directory.counters(chosen), null));
        }
    }

    private String choose(RunDirectory directory) {
        List<RunDirectory.Entry> entries = directory.list();
        List<String> names = entries.stream().map(RunDirectory.Entry::name).toList();
        if (names.isEmpty()) {
            throw new CommandException("no switch of this user is running: there is none in " + directory.path());
        }
        if (name != null) {
            if (!names.contains(name)) {
                throw new CommandException(
                        "no switch is named " + Printable.quote(name) + "; " + Spelling.advice(name, names));
            }
            return name;
        }
        List<String> running = entries.stream()
                .filter(RunDirectory.Entry::running)
                .map(RunDirectory.Entry::name)
                .toList();
        List<String> candidates = running.isEmpty() ? names : running;
        if (candidates.size() > 1) {
            throw new ParameterException(spec.commandLine(), "name one of these switches: " + Table.list(candidates));
        }
        return candidates.getFirst();
    }

    /** Ends quietly when the reader goes away or the switch stops. */
    private void watch(RunDirectory directory, String chosen) {
        PrintWriter out = spec.commandLine().getOut();

        String between = json ? "" : isTerminal() ? CLEAR_SCREEN : "\n";
        CompletableFuture<Boolean> stop = StopSignals.install();
        CounterSnapshot earlier = null;
        do {
            try {
                CounterSnapshot now = directory.counters(chosen);
                out.print(between + report(directory, now, earlier));
                earlier = now;
            } catch (LiveException e) {
                if (directory.list().stream().anyMatch(entry -> entry.name().equals(chosen))) {
                    throw e;
                }
                spec.commandLine().getErr().println(chosen + " has stopped");
                return;
            }
        } while (!out.checkError()
                && earlier.state() == CounterSnapshot.State.RUNNING
                && !stop.copy().completeOnTimeout(false, 1, TimeUnit.SECONDS).join());
    }

    @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
    private static boolean isTerminal() {
        Console console = System.console();
        return console != null && console.isTerminal();
    }

    private String report(RunDirectory directory, CounterSnapshot now, @Nullable CounterSnapshot earlier) {
        SwitchTables tables = now.state() == CounterSnapshot.State.RUNNING ? tables(directory, now.name()) : null;
        if (json) {
            StatJson stat = StatJson.of(now, tables);
            return (watch ? Json.line(stat) : Json.indented(stat)) + "\n";
        }
        return CounterReport.of(now, earlier, all) + (tables == null ? "" : TableReport.of(tables, all));
    }

    /** The counters of a switch that does not answer are still worth showing. */
    private @Nullable SwitchTables tables(RunDirectory directory, String chosen) {
        try {
            return directory.tables(chosen);
        } catch (LiveException e) {
            spec.commandLine().getErr().println("sluice: no tables: " + Printable.of(String.valueOf(e.getMessage())));
            return null;
        }
    }
}
