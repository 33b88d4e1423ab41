package io.sluice.fabric.run;

import io.sluice.fabric.network.Network;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fails and mends links and switches at their times, and has the routes follow. */
final class Outages {
    private final ArrayDeque<Event> events;

    private record Event(long atPs, boolean isReroute, Runnable action) {}

    Outages(Scenario scenario, Network network) {
        List<Event> all = new ArrayList<>();
        Map<List<Integer>, Integer> overlapping = new HashMap<>();
        for (Scenario.Outage outage : scenario.outages()) {
            List<Integer> part = List.of(outage.isSwitch() ? 1 : 0, outage.index());
            all.add(new Event(
                    outage.downPs(), false, () -> set(network, outage, overlapping.merge(part, 1, Integer::sum) == 0)));
            Long upPs = outage.upPs();
            if (upPs != null) {
                all.add(new Event(
                        upPs, false, () -> set(network, outage, overlapping.merge(part, -1, Integer::sum) == 0)));
            }
        }
        all.stream()
                .map(Event::atPs)
                .distinct()
                .toList()
                .forEach(atPs -> all.add(new Event(atPs + scenario.reroutePs(), true, network::reroute)));
        all.sort(Comparator.comparingLong(Event::atPs).thenComparing(Event::isReroute));
        events = new ArrayDeque<>(all);
    }

    /** Does what is due, and returns when the next thing is. */
    long apply(long nowPs) {
        while (!events.isEmpty() && events.element().atPs() <= nowPs) {
            events.remove().action().run();
        }
        return events.isEmpty() ? Long.MAX_VALUE : events.element().atPs();
    }

    boolean arePending() {
        return !events.isEmpty();
    }

    private static void set(Network network, Scenario.Outage outage, boolean up) {
        if (outage.isSwitch()) {
            network.setSwitch(outage.index(), up);
        } else {
            network.setLink(outage.index(), up);
        }
    }
}
