package io.sluice.tools.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.codec.ip.IpPrefix;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.uet.AckPolicy;
import io.sluice.engine.nic.uet.Dscps;
import io.sluice.engine.nic.uet.PdcConfig;
import io.sluice.engine.nic.uet.Profile;
import io.sluice.engine.nic.uet.RcccConfig;
import io.sluice.engine.nic.uet.Timing;
import io.sluice.engine.nic.uet.UetConfig;
import io.sluice.tools.config.tree.Assignment;
import io.sluice.tools.config.tree.Node;
import io.sluice.tools.config.tree.Place;
import org.junit.jupiter.api.Test;

class UetSectionTest {
    @Test
    void withoutKeysNothingChanges() {
        assertThat(read()).isEqualTo(UetConfig.DEFAULT);
        assertThat(read("rccc=false")).isEqualTo(UetConfig.DEFAULT);
    }

    @Test
    void eachKeyReachesItsSetting() {
        UetConfig expected = UetConfig.DEFAULT
                .withProfile(Profile.AI_FULL)
                .withCredit(new RcccConfig(8192, 0.9, 4))
                .withCrc(false)
                .withCsig(true)
                .withCsigAckType(15)
                .withAcks(new AckPolicy(0, false, true, false))
                .withTiming(new Timing(1000, 2, false, 3000, 4000, 5000, 6000))
                .withDscps(new Dscps(1, 2, 3, 4))
                .withPdcs(PdcConfig.DEFAULT.withMost(7).withPsnRange(256))
                .withEagerBytes(1024)
                .withWaitsForBuffers(false);

        assertThat(read(
                        "profile=ai_full",
                        "rccc={grant: 8KiB, line_share: 90%, oversubscription: 4}",
                        "crc=false",
                        "csig=true",
                        "csig_ack_type=15",
                        "acks={every: 0, on_mark: false, each_message: false}",
                        "timers={timeout: 1ns, retries: 2, early_loss: false, reorder: 3ns, probe: 4ns, nack_delay: 5ns, idle: 6ns}",
                        "dscp={data: 1, control: 2, trimmed: 3, trimmed_last_hop: 4}",
                        "pdcs=7",
                        "psn_range=256",
                        "eager=1KiB",
                        "wait_for_buffers=false"))
                .isEqualTo(expected);
        assertThat(read("rccc=true").credit()).isEqualTo(RcccConfig.DEFAULT);
    }

    @Test
    void refusesWhatCannotWork() {
        assertThatThrownBy(() -> read("psn_range=200")).hasMessageContaining("200 is not a multiple of 128");
        assertThatThrownBy(() -> read("dscp.data=8")).hasMessageContaining("known by their DSCP");
    }

    private static UetConfig read(String... changes) {
        Node root = Node.Mapping.empty(Place.of("uet"));
        for (String change : changes) {
            root = Assignment.parse(change, Place.of("--set")).applyTo(root);
        }
        return UetSection.read(UetSection.KEYS.read(root), NicConfig.of(IpPrefix.parse("10.0.0.1/24")));
    }
}
