package io.sluice.tools.config;

import io.sluice.engine.config.PortPlan;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code qos}: changes to a profile. */
final class QosSection {
    static final Section KEYS = new Section("qos");
    private static final Key<Map<Integer, Integer>> DSCP = KEYS.key(
            "dscp",
            Values.PRIORITY.byNumber(63),
            "the profile's",
            "The priority of each DSCP, as in `{26: 3, 40-47: 5}`.");
    private static final Key<Map<Integer, Integer>> PCP =
            KEYS.key("pcp", Values.PRIORITY.byNumber(7), "the PCP itself", "The priority of each PCP.");
    private static final Key<Map<Integer, Fields>> PRIORITIES = KEYS.key(
            "priorities", PrioritySection.KEYS.type().byNumber(7), "the profile's", "What each priority does.");
    private static final Key<Fields> TRIM =
            KEYS.key("trim", TrimSection.KEYS.type(), "the profile's", "Ultra Ethernet's packet trimming.");

    private QosSection() {}

    static QosConfig read(Fields fields, QosConfig profile) {
        QosConfig qos = profile.withDscpToPriority(changed(profile.dscpToPriority(), fields.get(DSCP, Map.of())))
                .withPcpToPriority(changed(profile.pcpToPriority(), fields.get(PCP, Map.of())));
        for (Map.Entry<Integer, Fields> given : fields.get(PRIORITIES, Map.of()).entrySet()) {
            int priority = given.getKey();
            qos = qos.withPriority(
                    priority,
                    PrioritySection.read(given.getValue(), qos.priorities().get(priority)));
        }
        return new QosConfig(
                qos.dscpToPriority(),
                qos.pcpToPriority(),
                qos.priorities(),
                TrimSection.read(fields.inner(TRIM), qos),
                qos.cnpDscp(),
                qos.cnpPcp());
    }

    static void checkThresholds(Fields fields, SwitchConfig config, int port) {
        long bdpBytes = new PortPlan(config, port).bdpBytes();
        fields.get(PRIORITIES, Map.of())
                .forEach((priority, given) -> PrioritySection.checkThresholds(
                        given,
                        config.qos().priorities().get(priority),
                        config.ports().get(port).name(),
                        bdpBytes));
    }

    private static List<Integer> changed(List<Integer> table, Map<Integer, Integer> changes) {
        List<Integer> copy = new ArrayList<>(table);
        changes.forEach(copy::set);
        return copy;
    }
}
