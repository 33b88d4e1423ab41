package io.sluice.tools.config.topology;

import io.sluice.fabric.topology.Cable;
import io.sluice.fabric.topology.Graphs;
import io.sluice.fabric.topology.Size;
import io.sluice.fabric.topology.Topology;
import io.sluice.fabric.topology.Wiring;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Type;
import io.sluice.tools.config.key.Word;
import io.sluice.tools.config.tree.Place;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * HPCC's topology format. Words may be spread over lines in any way, and what follows the declared links is ignored.
 *
 * <pre>
 * NODES SWITCHES LINKS
 * SWITCH ...
 * NODE NODE RATE DELAY ERROR_RATE
 * </pre>
 */
final class HpccFile {
    /** Its error rate is per packet, and its full packets have 1,000 bytes of payload and 48 of headers. */
    private static final int PACKET_BITS = 1048 * Byte.SIZE;

    private static final Type<Double> LOSS = Numbers.ratio(0, 1);

    private final Iterator<List<Word>> lines;
    private final ArrayDeque<Word> pending = new ArrayDeque<>();
    private final Place file;
    private Place last;

    // Files repeat a few values, and reading one takes several regular expressions.
    private final Map<String, Long> rates = new HashMap<>();
    private final Map<String, Long> delays = new HashMap<>();
    private final Map<String, Double> losses = new HashMap<>();

    HpccFile(Place file, Iterator<List<Word>> lines) {
        this.file = file;
        this.lines = lines;
        last = file;
    }

    Topology read() {
        int nodes = next("the number of nodes").as("nodes", Numbers.integer(3, Size.MOST_HOSTS));
        int switches = next("the number of switches").as("switches", Numbers.integer(1, nodes - 2));
        int linkCount = next("the number of links").as("links", Numbers.integer(1, Size.MOST_LINKS));
        Limit.requireMemory(new Size(nodes - switches, switches, linkCount, 0), last);
        Type<Integer> node = Numbers.integer(0, nodes - 1);
        BitSet isSwitch = readSwitches(switches, node);

        int[] numbers = new int[nodes];
        List<Integer> hostNumbers = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (int inFile = 0; inFile < nodes; inFile++) {
            if (isSwitch.get(inFile)) {
                numbers[inFile] = nodes - switches + names.size();
                names.add("switch" + inFile);
            } else {
                numbers[inFile] = hostNumbers.size();
                hostNumbers.add(inFile);
            }
        }
        List<Topology.Link> links = new ArrayList<>();
        List<Place> places = new ArrayList<>();
        while (links.size() < linkCount) {
            String wanted = "link " + (links.size() + 1) + " of " + linkCount;
            int one = numbers[next(wanted).as("node", node)];
            int other = numbers[next(wanted).as("node", node)];
            links.add(readCable(wanted).between(one, other, false));
            places.add(last);
        }
        try {
            return Graphs.of(hostNumbers.size(), names, links, List.of(0L), hostNumbers);
        } catch (Wiring.Fault fault) {
            throw (fault.link() < 0 ? file : places.get(fault.link())).error(String.valueOf(fault.getMessage()));
        }
    }

    private BitSet readSwitches(int count, Type<Integer> node) {
        BitSet isSwitch = new BitSet();
        for (int i = 0; i < count; i++) {
            int number = next("switch " + (i + 1) + " of " + count).as("switch", node);
            if (isSwitch.get(number)) {
                throw last.error("node " + number + " is listed twice as a switch; " + count + " are declared");
            }
            isSwitch.set(number);
        }
        return isSwitch;
    }

    private Cable readCable(String wanted) {
        long rateBps = value(wanted, rates, "rate", CableKeys.RATES);
        long delayPs = value(wanted, delays, "delay", CableKeys.DELAYS);
        double loss = value(wanted, losses, "error rate", LOSS);
        return new Cable(rateBps, delayPs, loss == 0 ? 0 : -StrictMath.expm1(StrictMath.log1p(-loss) / PACKET_BITS));
    }

    private <V> V value(String wanted, Map<String, V> known, String what, Type<V> type) {
        Word word = next(wanted);
        return known.computeIfAbsent(word.text(), _ -> word.as(what, type));
    }

    private Word next(String wanted) {
        if (pending.isEmpty()) {
            if (!lines.hasNext()) {
                throw last.error("the file ends here; expected " + wanted);
            }
            pending.addAll(lines.next());
        }
        last = pending.getFirst().place();
        return pending.removeFirst();
    }
}
