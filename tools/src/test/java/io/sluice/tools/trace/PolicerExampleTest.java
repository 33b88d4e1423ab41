package io.sluice.tools.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.codec.frame.TrafficClass;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.DropReason;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.Nic;
import io.sluice.fabric.Fabric;
import io.sluice.testkit.Needs;
import io.sluice.tools.cli.SluiceProcess;
import io.sluice.tools.config.NicFile;
import io.sluice.tools.config.tree.Assignment;
import io.sluice.tools.config.tree.ConfigException;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.nic.VirtualHost;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The worked example of an offload, fed 866 Mbit/s while it allows half of that. */
class PolicerExampleTest {
    private static final String FILE =
            Needs.projectRoot().resolve("config/offload/Policer.java").toString();
    private static final String OFFLOADS =
            "offloads=[{file: '" + FILE + "', settings: {rate: 433Mbps, mark: 50KB, drop: 100KB}}]";
    private static final int FRAMES = 1000;

    /** The depth grows by half a frame with each: it passes 100 KB with the 185th, and then every second one is lost. */
    private static final long DROPPED = (FRAMES - 185) / 2;

    @TempDir
    Path folder;

    @Test
    void marksAndThenDropsInASwitchAndReplays() throws IOException {
        var run = new RecordedRun(folder, "", FRAMES, OFFLOADS, "ports.b.rate=1Gbps");
        assertThat(run.engine.counters(0).get(DropReason.OFFLOAD)).isBetween(DROPPED - 3, DROPPED + 3);
        assertThat(run.sent.subList(0, 90)).containsOnly(TrafficClass.ECT_0);
        assertThat(run.sent.subList(96, run.sent.size())).containsOnly(TrafficClass.CE);
        assertThat(SluiceProcess.run(folder, "trace", "replay", "journal", "--offload", FILE)
                        .orFail())
                .endsWith("all are the same.\n");
    }

    @Test
    void dropsAsMuchInANic() {
        var changes = Stream.of("ip=10.9.0.2/8", OFFLOADS)
                .map(text -> Assignment.parse(text, Place.of("test")))
                .toList();
        var config = NicFile.read(null, "eth1", changes).config();
        var pool = new SlabPool(1 << 24);
        var fabric = new Fabric(pool, 0);
        Nic nic = new VirtualHost(fabric, pool, config).node.engine();
        for (int i = 0; i < FRAMES; i++) {
            nic.onFrame(i * 10L * Picos.MICROSECOND, 0, RecordedRun.write(pool, config.mac(), i));
        }
        assertThat(nic.portCounters().get(DropReason.OFFLOAD)).isBetween(DROPPED - 3, DROPPED + 3);
        nic.stop(Picos.SECOND);
        assertThat(pool.inUse()).isZero();
    }

    @Test
    void refusesASettingThatItDoesNotHave() {
        assertThatThrownBy(() -> new RecordedRun(folder, "", 0, OFFLOADS, "offloads.0.settings.rat=1Gbps"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("rat", "rate");
    }
}
