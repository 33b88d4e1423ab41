package io.sluice.tools.config;

import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.roce.RoceConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.text.Quantity;
import java.util.Optional;

/** A NIC's {@code roce}. */
final class RoceSection {
    static final Section KEYS = new Section("roce");
    private static final Key<Integer> VERSION =
            KEYS.key("version", Numbers.integer(1, 2), "2", "RoCEv2 over UDP, or RoCEv1 straight over Ethernet.");
    private static final Key<Integer> PARTITION_KEY = KEYS.key(
            "pkey",
            Numbers.integer(1, 0xFFFF),
            "0xffff",
            "The P_Key of every queue pair. Its top bit makes the NIC a full member.");
    private static final Key<Integer> WINDOW = KEYS.key(
            "window",
            Numbers.integer(1, RoceConfig.MOST_WINDOW),
            "256",
            "The most unacknowledged packets of a connection. A longer READ goes as several requests.");
    private static final Key<Integer> ACK_INTERVAL = KEYS.key(
            "ack_interval",
            Numbers.integer(1, RoceConfig.MOST_WINDOW),
            "16",
            "Inside a long message, an ACK is asked for after this many packets, or half a window if that is less.");
    private static final Key<Long> ACK_DELAY =
            KEYS.key("ack_delay", Values.LATENCY, "0", "How long an ACK waits. Later ones merge with it meanwhile.");
    private static final Key<RoceConfig.Recovery> RECOVERY = KEYS.key(
            "recovery",
            Words.choice(RoceConfig.Recovery.class),
            "`" + Words.of(RoceConfig.Recovery.GO_BACK_N) + "`",
            "What a connection does about a gap: has all sent again from there, first waits for the late packet, or"
                    + " has only the gap sent again. The last needs a Sluice NIC with the same setting at the other end.");
    private static final Key<Integer> REORDER_PACKETS = KEYS.key(
            "reorder_packets",
            Numbers.integer(1, 1 << 20),
            "4096",
            "The most early packets that the NIC holds, for all its connections together.");
    private static final Key<Long> REORDER_TIMEOUT = KEYS.key(
            "reorder_timeout", Values.LATENCY, "100us", "How long `reorder` waits before it takes a packet for lost.");
    private static final Key<Boolean> CNP = KEYS.key("cnp", Words.FLAG, "true", "Whether packets marked CE draw CNPs.");
    private static final Key<Optional<Long>> CNP_INTERVAL = KEYS.key(
            "cnp_interval",
            Numbers.amount(Quantity.DURATION, 0, Picos.LONGEST).optional("auto"),
            "`auto`",
            "The least time between a connection's CNPs. `auto` is DCQCN's, for the NIC's port.");
    private static final Key<Long> CNP_DELAY =
            KEYS.key("cnp_delay", Values.LATENCY, "0", "The time that it takes to make a CNP.");
    private static final Key<Integer> CNP_DSCP =
            KEYS.key("cnp_dscp", Values.DSCP, "that of `qos`", "The class of its CNPs.");

    private RoceSection() {}

    static RoceConfig read(Fields fields, NicConfig nic) {
        RoceConfig base = nic.roce();
        int partitionKey = fields.get(PARTITION_KEY, base.partitionKey());
        if (partitionKey == 0x8000) {
            throw fields.place(PARTITION_KEY).error("0x8000 is partition 0, which is not valid");
        }
        return new RoceConfig(
                fields.get(VERSION, base.version1() ? 1 : 2) == 1,
                base.congestion(),
                partitionKey,
                fields.get(WINDOW, base.sendWindow()),
                fields.get(ACK_INTERVAL, base.ackInterval()),
                fields.get(ACK_DELAY, base.ackDelayPs()),
                fields.get(RECOVERY, base.recovery()),
                fields.get(REORDER_PACKETS, base.reorderPackets()),
                fields.get(REORDER_TIMEOUT, base.reorderTimeoutPs()),
                fields.get(CNP, base.sendsCnps()),
                fields.getOrNull(CNP_INTERVAL, base.cnpIntervalPs()),
                fields.get(CNP_DELAY, base.cnpDelayPs()),
                fields.get(CNP_DSCP, nic.qos().cnpDscp()));
    }
}
