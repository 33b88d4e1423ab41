package io.sluice.tools.cli;

import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs the commands for captures in this JVM, and tshark beside them. */
public final class CaptureTools {
    private CaptureTools() {}

    /** Arguments may be lists of arguments. */
    public static Command.Result decode(Object... args) {
        return run(new DecodeCommand(), args);
    }

    public static Command.Result rewrite(Object... args) {
        return run(new RewriteCommand(), args);
    }

    /** With checksums checked, and no RoCE taken for TFTP or for RPC. */
    public static String tshark(Path capture, Object... args) {
        Needs.programs("tshark");
        Object checks = Stream.of("ip", "udp", "tcp")
                .map(name -> "-o" + name + ".check_checksum:TRUE")
                .toList();
        ProcessBuilder builder = new ProcessBuilder(words(
                "tshark",
                "-n",
                "-r",
                capture,
                "--disable-protocol",
                "tftp",
                "--disable-protocol",
                "rpcordma",
                "-oeth.check_fcs:TRUE",
                checks,
                args));
        builder.environment().put("TZ", "UTC");
        try (Command command = Command.start(builder)) {
            return command.await(Duration.ofMinutes(2)).orFail();
        }
    }

    public static List<String> fields(Collection<String> names) {
        return words("-Tfields", names.stream().map(name -> "-e" + name).toList());
    }

    public static List<String> fields(String names) {
        return fields(List.of(names.split(" ", -1)));
    }

    /** Joins captures end to end with Wireshark's tool, so that one run of a slow program reads them all. */
    public static Path joined(Path file, String format, List<Path> captures) {
        Needs.programs("mergecap");
        Command.run(words("mergecap", "-a", "-F", format, "-w", file, captures)).orFail();
        return file;
    }

    public static List<String> words(Object... args) {
        List<String> words = new ArrayList<>();
        for (Object arg : args) {
            switch (arg) {
                case List<?> list -> words.addAll(words(list.toArray()));
                case Object[] array -> words.addAll(words(array));
                default -> words.add(arg.toString());
            }
        }
        return words;
    }

    private static Command.Result run(CaptureCommand command, Object[] args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        StringWriter err = new StringWriter();
        command.output = out;
        int status = new CommandLine(command)
                .setErr(new PrintWriter(err))
                .execute(words(args).toArray(String[]::new));
        return new Command.Result(status, out.toString(StandardCharsets.UTF_8), err.toString());
    }
}
