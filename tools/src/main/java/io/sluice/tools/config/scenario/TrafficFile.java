package io.sluice.tools.config.scenario;

import io.sluice.congestion.time.Picos;
import io.sluice.fabric.job.FlowList;
import io.sluice.fabric.run.Scenario;
import io.sluice.fabric.topology.Topology;
import io.sluice.fabric.workload.FlowGraph;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Type;
import io.sluice.tools.config.key.Word;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.config.tree.TextFile;
import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Quantity;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Reads a file of traffic. htsim's starts with a word, HPCC's with a number, and a capture is not text. */
final class TrafficFile {
    static final Type<Long> COUNT = Numbers.whole(0, FlowGraph.MAX_STEPS);
    static final Type<Long> BYTES = Numbers.whole(0, JobKeys.MOST_BYTES);
    static final Type<Long> NUMBER = Numbers.whole(0, 0xFFFF_FFFFL);

    private static final int MOST_MEBIBYTES = 512;
    private static final int HPCC_COLUMNS = 6;

    private TrafficFile() {}

    /**
     * @param hosts those to which a capture's addresses go
     * @param failures takes the links that the file fails
     */
    static FlowList read(
            Path file, Topology topology, Supplier<List<Integer>> hosts, Consumer<Scenario.Outage> failures) {
        Place place = Place.of(file.toString());
        FlowList list =
                CapturedFlows.isCapture(file) ? CapturedFlows.read(file, hosts.get()) : text(file, topology, failures);
        if (list.flows().isEmpty()) {
            throw place.error("has no flows");
        }
        return list;
    }

    private static FlowList text(Path file, Topology topology, Consumer<Scenario.Outage> failures) {
        Place place = Place.of(file.toString());
        Iterator<List<Word>> lines =
                Word.lines(place.source(), TextFile.read(file, MOST_MEBIBYTES, "a file of traffic"));
        if (!lines.hasNext()) {
            throw place.error("is empty; expected htsim's connection matrix, HPCC's flows or a capture");
        }
        List<Word> first = lines.next();
        if (Character.isDigit(first.getFirst().text().charAt(0))
                && !first.getFirst().text().contains("->")) {
            return hpcc(first, lines, topology);
        }
        ConnectionMatrix matrix = new ConnectionMatrix(topology, failures);
        matrix.add(first);
        lines.forEachRemaining(matrix::add);
        return matrix.finish();
    }

    /** As HPCC does, it takes the declared rows and ignores whatever follows. */
    private static FlowList hpcc(List<Word> first, Iterator<List<Word>> lines, Topology topology) {
        if (first.size() != 1) {
            throw first.getFirst()
                    .place()
                    .error(
                            "HPCC's flows start with their count, alone on a line; is this a topology or a distribution?");
        }
        long count = first.getFirst().as("flows", COUNT);
        List<FlowList.Flow> flows = new ArrayList<>();
        while (flows.size() < count) {
            if (!lines.hasNext()) {
                throw first.getFirst().place().error("declares " + count + " flows, and the file has " + flows.size());
            }
            List<Word> row = lines.next();
            if (row.size() != HPCC_COLUMNS) {
                throw row.getFirst()
                        .place()
                        .error("expected source, destination, priority, port, bytes and start in seconds");
            }
            row.get(2).as("priority", NUMBER);
            row.get(3).as("port", NUMBER);
            flows.add(flow(
                    row.get(0),
                    row.get(1),
                    row.get(4).as("bytes", BYTES),
                    timePs(row.get(5), Picos.SECOND),
                    FlowGraph.OWN_LANE,
                    topology));
        }
        return new FlowList(flows, List.of());
    }

    static FlowList.Flow flow(Word from, Word to, long bytes, long startPs, int lane, Topology topology) {
        int source = host(from, "source", topology);
        int destination = host(to, "destination", topology);
        if (source == destination) {
            throw from.place().error("host " + from.text() + " would send to itself");
        }
        return new FlowList.Flow(source, destination, bytes, startPs, lane);
    }

    static long timePs(Word word, long unitPs) {
        word.as("start", Numbers.ratio(0, (double) Picos.LONGEST / (double) unitPs));
        if (word.text().contains("%") || word.text().contains("/")) {
            throw word.place().error("start: " + Printable.quote(word.text()) + " is not a time");
        }
        return Quantity.number(word.text()).multiply(BigDecimal.valueOf(unitPs)).longValue();
    }

    private static int host(Word word, String role, Topology topology) {
        int host = topology.hostOfFileNumber(word.as(role, NUMBER));
        if (host < 0) {
            throw word.place()
                    .under(role)
                    .error("node " + word.text() + " is not among the " + topology.hosts() + " hosts of the "
                            + topology.description() + "; is --topology right?");
        }
        return host;
    }
}
