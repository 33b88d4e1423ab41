package io.sluice.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.tools.html.Browser;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class SimulateHtmlTest {
    private static final String TWO_JOBS = """
            version: 1
            topology: {kind: fat_tree, k: 4, rate: 100Gbps, delay: 1us}
            jobs:
              - {kind: incast, size: 100KB}
              - {kind: all_reduce, hosts: [4, 5, 6, 7], size: 4KiB, max_size: 64KiB, factor: 4}
            """;

    private static final String RING = """
            version: 1
            question: </p><img src=x onerror=alert(1)>
            topology: {kind: torus, dimensions: [5], hosts_per_switch: 2, rate: 100Gbps, delay: 1us}
            switch: {watchdog: off}
            nic: {congestion: none, timeout: 4ms}
            jobs:
              - {kind: permutation, shift: 4, size: 2MB}
            time_limit: 2ms
            expect: deadlock
            variants:
              - name: long
              - name: short
                set: {jobs.0.size: 10KB}
            columns: [flows.completion_us.max]
            """;

    @TempDir
    static Path folder;

    private static Browser browser;

    @BeforeAll
    static void start() throws IOException {
        browser = new Browser(folder);
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void thePageWasQuiet() {
        assertThat(browser.problems()).isEmpty();
        assertThat(browser.requests()).isEmpty();
    }

    /** Runs a scenario, opens its page, and returns the text that it printed. */
    private static String show(String scenario, String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("<b>&.yaml"), scenario);
        Path page = folder.resolve("report.html");
        StringWriter out = new StringWriter();
        String[] words = Stream.concat(Stream.of(file.toString(), "--html", page.toString()), Stream.of(options))
                .toArray(String[]::new);
        assertThat(new CommandLine(new SimulateCommand())
                        .setOut(new PrintWriter(out))
                        .execute(words))
                .isZero();
        browser.open(page);
        return out.toString();
    }

    @Test
    void aRunShowsWhatItsTextSays() throws IOException {
        String text = show(TWO_JOBS).replaceAll(" +", " ");

        assertThat(browser.texts("h1")).containsExactly("<b>&.yaml");
        assertThat(browser.texts("h2"))
                .containsExactly("Flows", "Collectives", "Over time", "Fabric", "Busiest links", "Settings");
        assertThat(browser.texts(".plot > svg"))
                .hasSize(6)
                .noneMatch(plot -> plot.contains("Nothing") || plot.contains("NaN"));
        assertThat(browser.texts(".notice:not(.bad) b"))
                .singleElement()
                .satisfies(ending -> assertThat(text).contains(ending));
        assertThat(browser.texts("th")).contains("busbw (GB/s)");
        browser.evaluate(
                        "[...document.querySelectorAll('tr')].map(row => [...row.cells].map(cell => cell.textContent).join(' '))")
                .forEach(row -> assertThat(text).contains(row.asText()));
        assertThat(text).startsWith(browser.texts("pre").getFirst().replaceAll(" +", " "));
        // 16 hosts, 20 switches and 48 links.
        assertThat(browser.texts(".box")).hasSize(36);
        assertThat(browser.texts(".edge")).hasSize(48);
    }

    @Test
    void threadsChangeNoByte() throws IOException {
        show(TWO_JOBS, "--threads", "1");
        byte[] first = Files.readAllBytes(folder.resolve("report.html"));
        show(TWO_JOBS, "--threads", "3");
        assertThat(folder.resolve("report.html")).hasBinaryContent(first);
    }

    @Test
    void aDeadlockComesFirstAndShowsAsPause() throws IOException {
        show(RING, "--variant", "long");

        assertThat(browser.texts("nav ~ .notice.bad b").getFirst()).contains("0 of 10 flows", "DEADLOCK");
        assertThat(browser.texts(".notice li")).hasSize(5 + 10);
        browser.click(".diagram button:nth-of-type(3)");
        assertThat(browser.texts(".diagram [aria-pressed=true]")).containsExactly("Pause time");
        assertThat(browser.texts(".diagram .legend span")).endsWith("up to 2 ms");
        // The five links of the ring, and a line to the hosts of each switch.
        assertThat(browser.texts(".edge.heat4")).hasSize(10);
    }

    @Test
    void variantsAreBarsAndOneThatNeverCompletedHasNone() throws IOException {
        show(RING);

        assertThat(browser.texts("h1 + p")).containsExactly("</p><img src=x onerror=alert(1)>");
        assertThat(browser.texts(".notice.bad b")).containsExactly("long: deadlock");
        assertThat(browser.texts(".bars text"))
                .contains("short", "completion, max (\u00b5s)")
                .doesNotContain("long");
    }

    @Test
    void aSweptAmountIsAnAxis() throws IOException {
        show(
                TWO_JOBS,
                "--set",
                "columns=[flows.goodput_gbps]",
                "--sweep",
                "topology.delay=4us,500ns",
                "--sweep",
                "nic.transport=roce,uet",
                "--seeds",
                "2");

        assertThat(browser.texts("tbody tr")).hasSize(4);
        assertThat(browser.texts(".plot text")).contains("topology.delay (\u00b5s)", "goodput (Gbit/s)");
        assertThat(browser.texts(".legend button")).containsExactly("roce", "uet");
    }
}
