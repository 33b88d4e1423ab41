package io.sluice.engine.switching;

import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.config.TrimConfig;
import io.sluice.engine.fault.Faults;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.node.Chassis;
import java.util.Objects;

/** Joins the fault rules to the switch. */
final class FaultHost implements Faults.Host {
    private final Port[] ports;
    private final Ingress ingress;
    private final Admission admission;
    private final Trimmer trimmer;

    FaultHost(SwitchConfig config, Chassis chassis, Port[] ports, Ingress ingress, Admission admission) {
        this.ports = ports;
        this.ingress = ingress;
        this.admission = admission;
        trimmer =
                new Trimmer(Objects.requireNonNullElse(config.qos().trim(), TrimConfig.DEFAULT), config.qos(), chassis);
    }

    @Override
    public void forward(long nowPs, Frame frame) {
        ingress.steer(nowPs, ports[frame.ingressPort()], frame);
    }

    @Override
    public boolean hold(long nowPs, Frame frame) {
        return admission.hold(nowPs, frame);
    }

    @Override
    public boolean canTrim(Frame frame) {
        return trimmer.canTrim(frame);
    }

    @Override
    public Frame trim(long nowPs, Frame frame) {
        return trimmer.cut(frame, false);
    }
}
