package io.sluice.tools.config.scenario;

import io.sluice.congestion.time.Picos;
import io.sluice.fabric.job.FlowList;
import io.sluice.fabric.run.Scenario;
import io.sluice.fabric.topology.Topology;
import io.sluice.fabric.topology.Wiring;
import io.sluice.fabric.workload.FlowGraph;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Word;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** htsim's {@code .cm} file, taken a line at a time. */
final class ConnectionMatrix {
    private static final List<String> FLOW_KEYS =
            List.of("id", "size", "start", "trigger", "send_done_trigger", "recv_done_trigger", "prio", "msg");
    private static final List<String> TIERS = List.of("tor", "agg", "core");

    private final Topology topology;
    private final Consumer<Scenario.Outage> failures;
    private final Map<String, Word> declared = new LinkedHashMap<>();
    private final List<FlowList.Flow> flows = new ArrayList<>();
    private final Map<Long, Trigger> triggers = new TreeMap<>();
    private int definedTriggers;
    private int failureCount;
    private @Nullable Wiring wiring;

    private static final class Trigger {
        final Place firstUse;
        final List<Integer> causes = new ArrayList<>();
        final List<Integer> waiters = new ArrayList<>();

        /** Negative until its line has come. */
        int firings = -1;

        Trigger(Place firstUse) {
            this.firstUse = firstUse;
        }
    }

    ConnectionMatrix(Topology topology, Consumer<Scenario.Outage> failures) {
        this.topology = topology;
        this.failures = failures;
    }

    void add(List<Word> line) {
        Word first = line.getFirst();
        String word = lower(first);
        switch (word) {
            case "nodes", "connections", "triggers", "failures" -> {
                if (line.size() != 2 || declared.put(word, line.get(1)) != null) {
                    throw first.place().error(first.text() + " takes one number, once");
                }
                line.get(1).as(first.text(), TrafficFile.COUNT);
            }
            case "trigger" -> define(line);
            case "failure" -> fail(pairs(line, List.of("switch_type", "switch_id", "link_id")), first.place());
            default -> flow(line);
        }
    }

    FlowList finish() {
        requireCount("connections", flows.size());
        requireCount("triggers", definedTriggers);
        requireCount("failures", failureCount);
        List<FlowList.Trigger> all = new ArrayList<>();
        triggers.forEach((id, trigger) -> {
            if (trigger.firings < 0) {
                throw trigger.firstUse.error(
                        "trigger " + id + " is not defined; add 'trigger id " + id + " oneshot', say");
            }
            all.add(new FlowList.Trigger(trigger.firings, trigger.causes, trigger.waiters));
        });
        return new FlowList(flows, all);
    }

    private void requireCount(String what, int found) {
        Word count = declared.get(what);
        if (count != null && count.as(what, TrafficFile.COUNT) != found) {
            throw count.place().error("declares " + count.text() + " " + what + ", and the file has " + found);
        }
    }

    private void flow(List<Word> line) {
        Place place = line.getFirst().place();
        String[] ends = line.getFirst().text().split("->", -1);
        if (ends.length != 2) {
            throw place.error(
                    "expected a flow such as '0->1 start 0 size 1000', or Nodes, Connections, trigger or failure; not "
                            + Printable.quote(ends[0]));
        }
        Map<String, Word> values = pairs(line, FLOW_KEYS);
        Word start = values.get("start");
        Word trigger = values.get("trigger");
        if (start == null && trigger == null) {
            throw place.error("the flow needs a 'start' or a 'trigger'");
        }
        if (trigger != null) {
            trigger(trigger).waiters.add(flows.size());
        }
        Optional.ofNullable(values.get("send_done_trigger"))
                .ifPresent(id -> trigger(id).causes.add(FlowGraph.sent(flows.size())));
        Optional.ofNullable(values.get("recv_done_trigger"))
                .ifPresent(id -> trigger(id).causes.add(FlowGraph.received(flows.size())));
        long startPs = start == null ? 0 : TrafficFile.timePs(start, Picos.MICROSECOND);
        // Numbered messages with one id share a connection.
        int lane = values.containsKey("msg")
                ? required(values, "id", place).as("id", Numbers.integer(1, Integer.MAX_VALUE))
                : FlowGraph.OWN_LANE;
        flows.add(TrafficFile.flow(
                new Word(ends[0], place),
                new Word(ends[1], place),
                required(values, "size", place).as("size", TrafficFile.BYTES),
                trigger == null ? startPs : 0,
                lane,
                topology));
    }

    private void define(List<Word> line) {
        Place place = line.getFirst().place();
        List<Word> rest = new ArrayList<>(line);
        List<String> kinds = line.stream()
                .map(ConnectionMatrix::lower)
                .filter(List.of("oneshot", "multishot", "barrier")::contains)
                .toList();
        if (kinds.size() != 1) {
            throw place.error("a trigger is one of oneshot, multishot and barrier");
        }
        rest.removeIf(word -> kinds.contains(lower(word)));
        Map<String, Word> values = pairs(rest, List.of("id", "count"));
        Trigger trigger = trigger(required(values, "id", place));
        if (trigger.firings >= 0) {
            throw place.error("this trigger is defined twice; keep one");
        }
        trigger.firings = switch (kinds.getFirst()) {
            case "oneshot" -> 1;
            case "multishot" -> 0;
            default -> required(values, "count", place).as("count", Numbers.integer(1, Integer.MAX_VALUE));
        };
        definedTriggers++;
    }

    /** As in htsim, it is the first link of a bundle that fails. */
    private void fail(Map<String, Word> values, Place place) {
        int tier = TIERS.indexOf(lower(required(values, "switch_type", place)));
        List<Integer> row = IntStream.range(topology.hosts(), topology.nodes())
                .filter(node -> topology.site(node).tier() == tier)
                .boxed()
                .toList();
        if (row.isEmpty()) {
            throw place.error("switch_type: the topology has no such switches; use TOR or AGG");
        }
        int node = row.get(required(values, "switch_id", place).as("switch_id", Numbers.integer(0, row.size() - 1)));
        if (wiring == null) {
            wiring = new Wiring(topology);
        }
        Map<Integer, Integer> uplinks = new TreeMap<>();
        for (int link : wiring.links(node - topology.hosts())) {
            int peer = wiring.link(link).peerOf(node);
            if (!topology.isHost(peer) && topology.site(peer).tier() > tier) {
                uplinks.putIfAbsent(peer, link);
            }
        }
        if (uplinks.isEmpty()) {
            throw place.error(topology.name(node) + " has no uplink that could fail");
        }
        int index = required(values, "link_id", place).as("link_id", Numbers.integer(0, uplinks.size() - 1));
        failures.accept(new Scenario.Outage(false, List.copyOf(uplinks.values()).get(index), 0, null));
        failureCount++;
    }

    private Trigger trigger(Word id) {
        return triggers.computeIfAbsent(id.as("trigger", TrafficFile.NUMBER), _ -> new Trigger(id.place()));
    }

    /** The keys and values after a line's first word. */
    private static Map<String, Word> pairs(List<Word> line, List<String> keys) {
        Map<String, Word> values = new HashMap<>();
        for (int i = 1; i < line.size(); i += 2) {
            Word key = line.get(i);
            if (!keys.contains(lower(key))) {
                throw key.place()
                        .error("unknown key " + Printable.quote(key.text()) + "; " + Spelling.advice(lower(key), keys));
            }
            if (i + 1 == line.size() || values.put(lower(key), line.get(i + 1)) != null) {
                throw key.place().error(key.text() + " takes one value, once");
            }
        }
        return values;
    }

    private static Word required(Map<String, Word> values, String key, Place place) {
        return Optional.ofNullable(values.get(key)).orElseThrow(() -> place.error("'" + key + "' is missing"));
    }

    private static String lower(Word word) {
        return word.text().toLowerCase(Locale.ROOT);
    }
}
