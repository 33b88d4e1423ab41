package io.sluice.fabric.run;

import io.sluice.fabric.network.Network;
import io.sluice.fabric.network.NetworkConfig;
import io.sluice.fabric.workload.Workload;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Everything that decides a run, and what to watch in it.
 *
 * @param workload puts traffic on the network, once that is built
 * @param reroutePs from a failure or a repair until the routes follow
 * @param limitPs when to stop, if the traffic has not ended
 * @param samplePs the time between samples; 0 to start fine and grow coarser as the run goes on
 * @param watchedLinks those whose queues are plotted, beside the deepest
 */
public record Scenario(
        NetworkConfig network,
        Function<Network, Workload> workload,
        List<Outage> outages,
        long reroutePs,
        long limitPs,
        long samplePs,
        List<Integer> watchedLinks) {
    public Scenario {
        outages = List.copyOf(outages);
        watchedLinks = List.copyOf(watchedLinks);
    }

    /**
     * A link or a switch that fails, and perhaps returns.
     *
     * @param index of the link, or the switch's node number
     * @param upPs null if it stays down
     */
    public record Outage(
            boolean isSwitch,
            int index,
            long downPs,
            @Nullable Long upPs) {}
}
