package io.sluice.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BareNamespaceTest {
    /** As in a container whose links have not arrived yet. */
    @Test
    void aSwitchWithNoInterfaceUpWaitsWithoutAStackTrace(@TempDir Path folder) {
        Needs.root();
        var words = new ArrayList<>(List.of("unshare", "--net", "env", "SLUICE_RUN_DIR=" + folder.resolve("run")));
        words.addAll(SluiceProcess.words("switch", "--port", "eth1"));
        try (var sluice = Command.start(words)) {
            sluice.awaitOutput("ready");
            var result = sluice.terminate();
            assertThat(result.status()).isZero();
            assertThat(result.err()).contains("eth1").doesNotContain("Exception", "WARNING");
        }
    }
}
