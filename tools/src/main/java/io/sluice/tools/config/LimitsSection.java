package io.sluice.tools.config;

import io.sluice.engine.config.Limits;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.key.Type;

/** {@code limits}. */
final class LimitsSection {
    private static final Type<Integer> ENTRIES = Numbers.integer(1, 1 << 20);

    static final Section KEYS = new Section("limits");
    private static final Key<Integer> ADDRESSES = KEYS.key("addresses", ENTRIES, "65536", "Learned MAC addresses.");
    private static final Key<Integer> NEIGHBOURS =
            KEYS.key("neighbours neighbors", ENTRIES, "16384", "ARP and neighbour entries.");
    private static final Key<Integer> SHIM_QPS = KEYS.key(
            "shim_qps",
            Numbers.integer(2, 1 << 20),
            "8192",
            "QPs that each shim tracks, counting both ends of a connection.");
    private static final Key<Long> SHIM_QUEUE =
            KEYS.key("shim_queue", Values.BUFFER, "`4MiB`", "What a shim holds for one QP.");
    private static final Key<Long> SHIM_TOTAL =
            KEYS.key("shim_total", Values.BUFFER, "`32MiB`", "What one shim holds in all.");

    private LimitsSection() {}

    static Limits read(Fields fields, Limits base) {
        return new Limits(
                fields.get(ADDRESSES, base.addresses()),
                fields.get(NEIGHBOURS, base.neighbours()),
                fields.get(SHIM_QPS, base.shimQps()),
                fields.get(SHIM_QUEUE, base.shimQueueBytes()),
                fields.get(SHIM_TOTAL, base.shimBytes()));
    }
}
