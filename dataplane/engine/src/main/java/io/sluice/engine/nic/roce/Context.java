package io.sluice.engine.nic.roce;

import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.Need;
import io.sluice.congestion.dcqcn.DcqcnParameters;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.counter.Counters;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.adapter.Adapter;
import java.util.Set;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** What all the RoCE queue pairs of one NIC share. */
final class Context {
    final Adapter adapter;
    final RoceConfig config;
    final Counters<RoceCounter> counters = new Counters<>(RoceCounter.values());
    final Int2ObjectHashMap<Pair> pairs = new Int2ObjectHashMap<>();
    final Framer framer;
    final Route.Maker routes;
    final Arrival arrival = new Arrival();
    final Feedback feedback = new Feedback();

    /** Whether the congestion control goes by acknowledgements, so that every packet needs its own. */
    final boolean acksEveryPacket;

    final boolean echoesMarks;
    private final boolean needsTelemetry;
    private final boolean needsCsig;

    /** The frames in all reorder buffers. */
    int heldFrames;

    private @Nullable DcqcnParameters dcqcn;

    Context(Adapter adapter) {
        this.adapter = adapter;
        config = adapter.config().roce();
        framer = new Framer(adapter, counters);
        routes = new Route.Maker(adapter);
        Set<Need> needs = config.congestion().needs();
        acksEveryPacket = !needs.isEmpty();
        echoesMarks = needs.contains(Need.ECN_ECHO);
        needsTelemetry = needs.contains(Need.TELEMETRY);
        needsCsig = needs.contains(Need.CSIG);
    }

    /** Has the switches write on a finished frame what the congestion control needs of them. */
    Frame askPath(Frame frame) {
        return needsTelemetry || needsCsig ? adapter.paths().ask(frame, needsTelemetry, needsCsig) : frame;
    }

    /** What {@link #askPath} adds. */
    int pathBytes() {
        return adapter.paths().overhead(needsTelemetry, needsCsig);
    }

    /** For the interval between CNPs. */
    DcqcnParameters dcqcn() {
        if (dcqcn == null) {
            Long intervalPs = config.cnpIntervalPs();
            dcqcn = intervalPs == null
                    ? PortPlan.dcqcn(adapter.config().asSwitch())
                    : DcqcnParameters.PAPER.withCnpIntervalPs(intervalPs);
        }
        return dcqcn;
    }

    void count(RoceCounter counter) {
        counters.increment(counter);
    }

    int priorityOf(int trafficClass) {
        return adapter.priorityOf(trafficClass, !config.version1());
    }
}
