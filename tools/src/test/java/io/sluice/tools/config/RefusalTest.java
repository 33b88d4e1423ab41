package io.sluice.tools.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.Decisions;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.switching.Switch;
import io.sluice.tools.config.tree.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** A wrong configuration is refused with its file, its line and the likely fix. */
class RefusalTest {
    @TempDir
    Path folder;

    /** In the table, " / " ends a line of YAML. The command line adds ports a and b. */
    @ParameterizedTest
    @CsvFileSource(resources = "refusals.txt", delimiterString = "|", quoteCharacter = '`')
    void namesTheLineAndTheFix(String yaml, int line, String message) throws IOException {
        assertThat(refusal(yaml.replace(" / ", "\n").replace("<TAB>", "\t")))
                .startsWith("a.yaml:" + line + ": ")
                .contains(message);
    }

    @Test
    void enforcesItsLimits() throws IOException {
        assertThat(refusal("#".repeat((1 << 20) + 1))).contains("larger than 1MiB");
        assertThat(refusal("x-a: " + "[".repeat(100_000))).contains("nested more than 32 deep");
        assertThat(refusal("x-a: &a [*a]")).contains("nested more than 32 deep");
        assertThat(refusal("x-0: &a0 [x]\n"
                        + joined(20, "\n", n -> "x-%d: &a%d [%s]".formatted(n, n, ("*a" + (n - 1) + ",").repeat(9)))))
                .contains("aliases expand the file to more than 4MiB");
        assertThat(refusal("ports:\n" + joined(513, "\n", n -> "- eth" + n)))
                .startsWith("a.yaml:514:")
                .contains("at most 512 ports");
        assertThat(refusal(ecmp(257))).contains("1 to 256 next hops, not 257");
        assertThat(refusal("mirrors: [" + joined(17, ",", n -> "{file: f" + n + "}") + "]"))
                .contains("can have 16");
        assertThat(refusal("\u0000\u0001\u0002\u0000\u0000\u0000")).contains("not a text file");
    }

    @Test
    void acceptsWhatIsAtItsLimits() throws IOException {
        assertThat(read("ports: [" + joined(510, ",", n -> "eth" + n) + "]").ports())
                .hasSize(512);
        assertThat(read(ecmp(256)).router().routes().getFirst().via()).hasSize(256);
        assertThat(read("port_defaults: {rate: 1.6Tbps, mtu: 15000, headroom: 1073741760B, delay: 1s}\nageing: 24h")
                        .ports()
                        .getFirst()
                        .rateBps())
                .isEqualTo(1_600_000_000_000L);
    }

    @Test
    void quotesHostileTextAsText() throws IOException {
        assertThat(refusal("\"\\e[2J\\n\": 1")).contains("\\u001b[2j").doesNotContain("\033", "\n");
        assertThat(refusal("profile: " + "x".repeat(100_000))).hasSizeLessThan(200);
    }

    /** Whatever one edit does to a file, the answer is settings or a refusal, and what is accepted starts. */
    @Test
    void noDamageCausesAnotherException() throws IOException {
        String golden = Files.readString(SwitchFileTest.GOLDEN);
        List<String> pieces = List.of(
                "",
                "0",
                "-1",
                "9".repeat(25),
                "1e99",
                "none",
                "[]",
                "{}",
                "[[1]]",
                "~",
                "*host",
                "!!set ",
                ":",
                ",",
                "'",
                "\n",
                "? ",
                "<<");
        List<MatchResult> words =
                Pattern.compile("[\\w.]+|\\W").matcher(golden).results().toList();
        SplittableRandom random = new SplittableRandom(1);
        int accepted = 0;
        for (int round = 0; round < 500; round++) {
            MatchResult word = words.get(random.nextInt(words.size()));
            String piece = random.nextBoolean()
                    ? pieces.get(random.nextInt(pieces.size()))
                    : words.get(random.nextInt(words.size())).group();
            String text = golden.substring(0, word.start()) + piece + golden.substring(word.end());
            try {
                Files.writeString(folder.resolve("a.yaml"), text);
                SwitchConfig config = SwitchFile.read(folder.resolve("a.yaml"), List.of(), List.of(), "host")
                        .config();
                new Switch(config, new SlabPool(0), null, Decisions.IGNORE, 0).stop(0);
                accepted++;
            } catch (ConfigException e) {
                assertThat(e.getMessage()).contains("a.yaml");
            } catch (RuntimeException e) {
                throw new AssertionError("round " + round + " of seed 1:\n" + text, e);
            }
        }
        assertThat(accepted).isBetween(20, 400);
    }

    private static String ecmp(int hops) {
        return "router: {interfaces: {addresses: 10.0.0.1/8}, routes: {to: default, via: ["
                + joined(hops, ",", n -> "10.1." + n / 100 + "." + n % 100) + "]}}";
    }

    private static String joined(int count, String separator, IntFunction<String> item) {
        return IntStream.rangeClosed(1, count).mapToObj(item).collect(Collectors.joining(separator));
    }

    private SwitchConfig read(String yaml) throws IOException {
        return SwitchFile.read(Files.writeString(folder.resolve("a.yaml"), yaml), List.of("a", "b"), List.of(), "host")
                .config();
    }

    private String refusal(String yaml) throws IOException {
        try {
            throw new AssertionError("accepted as " + read(yaml));
        } catch (ConfigException e) {
            return e.getMessage().replace(folder + "/", "");
        }
    }
}
