package io.sluice.tools.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import io.sluice.tools.cli.SluiceProcess;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Does what docs/congestion.md tells its reader to, on free ports. */
class CongestionPageTest {
    private static final Duration LIMIT = Duration.ofMinutes(3);

    @TempDir
    private Path folder;

    @Test
    void theReadersAlgorithmGovernsTheRate() throws IOException {
        String page = Files.readString(Needs.projectRoot().resolve("docs/congestion.md"));
        String code = blocks(page, "java").getFirst();
        assertThat(Needs.projectRoot().resolve("config/congestion/Aimd.java")).hasContent(code);
        Files.writeString(folder.resolve("Aimd.java"), code);
        Path launcher = Files.writeString(
                folder.resolve("sluice"),
                SluiceProcess.words().stream().collect(Collectors.joining("' '", "#!/bin/sh\nexec '", "' \"$@\"\n")));
        assertThat(launcher.toFile().setExecutable(true)).isTrue();

        List<String> steps = blocks(onFreePorts(page), "sh");
        assertThat(steps).hasSize(3);
        try (Command server = start(steps.get(0))) {
            server.awaitOutput("ready");
            assertThat(run(steps.get(1))).contains("BW average[Gb/sec]");
            server.await(LIMIT).orFail();
        }
        assertThat(run(steps.get(2))).startsWith("time_ps,event,rate_bps,sent_bytes,cuts\n0,sent,4000000,");
        checkTrace(Files.readAllLines(folder.resolve("aimd.csv")));
    }

    /** A busy machine may send more slowly than it is allowed to, and may time out, but never sends faster. */
    private static void checkTrace(List<String> lines) {
        long timePs = 0;
        long rateBps = 4_000_000;
        long topBps = 0;
        long sentBytes = 0;
        // A packet is charged at the rate that held as it left, which a cut may have lowered since.
        double allowedBytes = 0;
        double slackBytes = 4200;
        for (String line : lines.subList(2, lines.size())) {
            String[] cells = line.split(",", -1);
            allowedBytes += (double) (Long.parseLong(cells[0]) - timePs) * 1e-12 * (double) rateBps / 8;
            boolean ack = cells[2].equals("ack");
            slackBytes += ack ? 0 : 4200;
            timePs = Long.parseLong(cells[0]);
            rateBps = ack ? Math.min(40_000_000, rateBps + 4_000_000) : Math.max(4_000_000, rateBps / 2);
            topBps = Math.max(topBps, rateBps);
            sentBytes = Long.parseLong(cells[5]);
            assertThat(Long.parseLong(cells[3])).as(line).isEqualTo(rateBps);
            assertThat((double) sentBytes).as(line).isLessThan(allowedBytes + slackBytes);
        }
        assertThat(topBps).isEqualTo(40_000_000);
        assertThat(sentBytes).isGreaterThan(50 * 65_536);
    }

    private static String onFreePorts(String page) throws IOException {
        try (DatagramSocket one = new DatagramSocket(0, InetAddress.getLoopbackAddress());
                DatagramSocket other = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            return Pattern.compile("700[12]")
                    .matcher(page)
                    .replaceAll(port -> Integer.toString((port.group().equals("7001") ? one : other).getLocalPort()));
        }
    }

    private static List<String> blocks(String page, String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private String run(String step) {
        try (Command command = start(step)) {
            return command.await(LIMIT).orFail();
        }
    }

    private Command start(String step) {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", "exec " + step).directory(folder.toFile());
        builder.environment().put("SLUICE_RUN_DIR", folder.resolve("run").toString());
        return Command.start(builder);
    }
}
