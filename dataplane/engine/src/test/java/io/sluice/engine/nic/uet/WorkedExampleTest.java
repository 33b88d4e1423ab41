package io.sluice.engine.nic.uet;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.ethernet.Ethernet;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.Sent;
import io.sluice.engine.nic.TwoNics;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.WorkRequest;
import java.util.HexFormat;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

/** A write that opens a RUD PDC and its ACK_CC, worked out by hand from the layouts, from the IP header on. */
class WorkedExampleTest {
    private static final String WRITE =
            "4502005c 00004000 4011b68b c0000201 c0000202 c00112b9 00480000 118cffff 00010000 00010000"
                    + " 010b0001 00000007 00020003 00000000 00001000 00000009 00000000 00000055 00000000 00000000 00000004 deadbeef aaddd4ff";
    private static final String ACK = "45b8004c 00004000 4011b5e5 c0000202 c0000201 c00112b9 00380000"
            + " 42000000 00010000 00210001 00080000 00000000 00000001 00080000 00010000 00010001 00000007 00000004 c40d2374";

    @Test
    void theWrite() {
        assertThat(converse(false).getFirst()).isEqualTo(WRITE.replace(" ", ""));
    }

    /** The NIC chooses keys and addresses, so this write names a real region. The ACK repeats neither. */
    @Test
    void itsAck() {
        assertThat(converse(true).getLast()).isEqualTo(ACK.replace(" ", ""));
    }

    private static List<String> converse(boolean realKey) {
        try (var link = new TwoNics(1, nic(1, 1), nic(2, 0x21))) {
            var config = QueuePairConfig.of(Service.RUD, link.a.createCompletionQueue(1))
                    .withJobId(7);
            var from = link.a.memory().register(new UnsafeBuffer(HexFormat.of().parseHex("deadbeef")), Access.ALL);
            var to = link.b.memory().registerEmpty(4, Access.ALL);
            var pair = link.a.createQueuePair(config.withNumber(9));
            pair.connect(Peer.of(
                    TwoNics.address(link.b),
                    link.b.createQueuePair(config.withNumber(0x002_003)).number()));
            pair.post(new WorkRequest().write(from, 0, 4, realKey ? to.address() : 0x1000, realKey ? to.key() : 0x55));
            link.runFor(10 * Picos.MICROSECOND);
            return link.sent.stream()
                    .filter(Sent::isRdma)
                    .map(frame -> HexFormat.of().formatHex(frame.bytes(), Ethernet.LENGTH, frame.bytes().length))
                    .toList();
        }
    }

    private static NicConfig nic(int host, int pdcId) {
        return TwoNics.config("192.0.2." + host + "/24")
                .withReceiveDelayPs(8 * 128 * Picos.NANOSECOND)
                .withUet(UetConfig.DEFAULT
                        .withSpraying(_ -> _ -> 0xC001)
                        .withPdcs(PdcConfig.DEFAULT.withFirstId(pdcId).withStartPsn(0x10000)));
    }
}
