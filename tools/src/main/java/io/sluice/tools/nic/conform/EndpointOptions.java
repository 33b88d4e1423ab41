package io.sluice.tools.nic.conform;

import io.sluice.codec.roce.Psn;
import io.sluice.codec.roce.cm.Mad;
import io.sluice.tools.nic.conform.script.Ability;
import io.sluice.tools.nic.conform.script.Terms;
import io.sluice.tools.text.Printable;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what the endpoint is running. A wrong value raises {@link IllegalArgumentException}. */
final class EndpointOptions {
    private static final List<Ability> RIGHTS = List.of(Ability.WRITE, Ability.READ, Ability.ATOMIC, Ability.SEND);

    @Option(names = "--rping", paramLabel = "PORT", description = "It runs 'rping -s -P -S 16384' on this port.")
    @Nullable
    Integer rping;

    @Option(names = "--write-bw", paramLabel = "PORT", description = "It runs ib_write_bw, in a loop, on this port.")
    @Nullable
    Integer write;

    @Option(names = "--read-bw", paramLabel = "PORT", description = "Likewise ib_read_bw.")
    @Nullable
    Integer read;

    @Option(names = "--send-bw", paramLabel = "PORT", description = "Likewise ib_send_bw.")
    @Nullable
    Integer send;

    @Option(names = "--atomic-bw", paramLabel = "PORT", description = "Likewise ib_atomic_bw.")
    @Nullable
    Integer atomic;

    @Option(names = "--qpn", paramLabel = "N", split = ",", description = "It has these QPs, connected to the tester.")
    List<String> numbers = new ArrayList<>();

    @Option(names = "--own-qpn", paramLabel = "N", description = "The QP that they send to.")
    @Nullable
    String ownQp;

    @Option(names = "--psn", paramLabel = "N", description = "The first PSN that they expect (0).")
    @Nullable
    String psn;

    @Option(
            names = "--allows",
            paramLabel = "WHAT",
            split = ",",
            description = "Any of write, read, atomic, and send if buffers are posted.")
    List<String> allows = new ArrayList<>();

    @Option(names = "--rkey", paramLabel = "N", description = "The key of their region, whose contents are lost.")
    @Nullable
    String key;

    @Option(names = "--address", paramLabel = "N", description = "Its virtual address.")
    @Nullable
    String address;

    @Option(names = "--length", paramLabel = "N", description = "Its exact length, at least four times the MTU.")
    @Nullable
    String length;

    @Option(names = "--reset", paramLabel = "COMMAND", description = "A shell command that makes the QPs fresh again.")
    @Nullable
    String reset;

    List<Endpoint> services(int mtu) {
        List<Endpoint> services = new ArrayList<>();
        Set<Integer> tcpPorts = new HashSet<>();
        List<@Nullable Integer> ports = Arrays.asList(write, read, send, atomic);
        for (int i = 0; i < ports.size(); i++) {
            Integer port = ports.get(i);
            if (port != null) {
                require(tcpPorts.add(port), "two perftest servers cannot share port " + port);
                services.add(new PerftestServer(PerftestServer.PROGRAMS.get(i), checked(port)));
            }
        }
        if (rping != null) {
            services.add(new RpingServer(checked(rping)));
        }
        if (!numbers.isEmpty()) {
            services.add(described(mtu));
        } else {
            require(
                    allows.isEmpty()
                            && Stream.of(ownQp, psn, key, address, length, reset)
                                    .allMatch(Objects::isNull),
                    "the flags that describe a QP need --qpn");
        }
        require(
                !services.isEmpty(),
                "say what the endpoint runs, with --rping, --write-bw, --read-bw, --send-bw, --atomic-bw or --qpn");
        return services;
    }

    private Endpoint described(int mtu) {
        List<Integer> qps =
                numbers.stream().map(text -> queuePair("--qpn", text)).toList();
        require(Set.copyOf(qps).size() == qps.size(), "--qpn names a QP twice");
        require(!allows.isEmpty(), "--qpn needs --allows");
        Set<Ability> rights = allows.stream().map(EndpointOptions::right).collect(Collectors.toSet());
        String command = reset;
        return new DescribedQps(
                qps,
                queuePair("--own-qpn", ownQp),
                psn == null ? 0 : (int) number("--psn", psn, 0, Psn.MASK),
                rights.equals(Set.of(Ability.SEND)) ? Terms.Region.NONE : region(mtu, rights),
                rights,
                command == null ? null : () -> shell(command));
    }

    private Terms.Region region(int mtu, Set<Ability> rights) {
        long start = number("--address", address, 0, -1);
        require(
                start % Long.BYTES == 0 || !rights.contains(Ability.ATOMIC),
                "atomics need an --address that is a multiple of 8");
        return new Terms.Region(
                start,
                (int) number("--rkey", key, 0, 0xFFFF_FFFFL),
                number("--length", length, Terms.leastBytes(mtu), Long.MAX_VALUE));
    }

    /** Cancelling the result ends the command. Its output is not the report's, but its errors are shown. */
    private static CompletableFuture<Integer> shell(String command) {
        try {
            Process process = new ProcessBuilder("sh", "-c", command)
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            CompletableFuture<Integer> status = process.onExit().thenApply(Process::exitValue);
            CompletableFuture<Integer> _ = status.whenComplete((_, _) -> {
                process.descendants().forEach(ProcessHandle::destroy);
                process.destroy();
            });
            return status;
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static Ability right(String word) {
        return RIGHTS.stream()
                .filter(right -> right.name().equalsIgnoreCase(word.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "--allows takes write, read, atomic and send, not " + Printable.quote(word)));
    }

    private static int queuePair(String flag, @Nullable String text) {
        return (int) number(flag, text, Mad.QP + 1, Interceptor.PROBE_QP - 1);
    }

    /** Decimal, or hexadecimal after 0x; all three numbers are unsigned. */
    private static long number(String flag, @Nullable String text, long least, long most) {
        if (text == null) {
            throw new IllegalArgumentException("--qpn needs " + flag);
        }
        String digits = text.strip().toLowerCase(Locale.ROOT);
        String problem = String.format(
                Locale.ROOT, "%s takes a number from %d to 0x%x, not %s", flag, least, most, Printable.quote(text));
        try {
            long value = digits.startsWith("0x")
                    ? Long.parseUnsignedLong(digits.substring(2), 16)
                    : Long.parseUnsignedLong(digits);
            require(Long.compareUnsigned(value, least) >= 0 && Long.compareUnsigned(value, most) <= 0, problem);
            return value;
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(problem, e);
        }
    }

    private static int checked(int port) {
        require(port >= 1 && port <= 0xFFFF, "a port is from 1 to 65535, not " + port);
        return port;
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
