package io.sluice.engine.switching;

import io.sluice.engine.Links;
import io.sluice.engine.config.MirrorConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.node.Chassis;
import org.jspecify.annotations.Nullable;

/** Copies frames to a port or to the driver's capture. Copies are lossy, so a slow mirror never pauses the traffic. */
final class Mirror {
    private final int index;
    private final Chassis chassis;
    private final Links links;
    private final Admission admission;
    private final @Nullable Port target;

    private Mirror(int index, Chassis chassis, Links links, Admission admission, @Nullable Port target) {
        this.index = index;
        this.chassis = chassis;
        this.links = links;
        this.admission = admission;
        this.target = target;
    }

    static void attachAll(SwitchConfig config, Chassis chassis, Links links, Port[] ports, Admission admission) {
        for (int index = 0; index < config.mirrors().size(); index++) {
            MirrorConfig each = config.mirrors().get(index);
            String toPort = each.toPort();
            Port target = toPort == null ? null : ports[config.portIndex(toPort)];
            Mirror mirror = new Mirror(index, chassis, links, admission, target);
            each.ports().forEach(name -> ports[config.portIndex(name)].addMirror(mirror, each.direction()));
        }
    }

    void copy(long nowPs, int port, boolean outbound, Frame frame) {
        if (target == null) {
            links.capture(nowPs, index, port, outbound, frame);
            return;
        }
        Frame copy = chassis.copy(target.index, frame);
        if (copy != null) {
            // One queue for all, so that the copies stay in the order in which they were seen.
            copy.priority(0);
            admission.enqueue(nowPs, copy, target);
        }
    }
}
