package io.sluice.tools.config.topology;

import io.sluice.fabric.topology.Topology;
import io.sluice.tools.config.key.Word;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.config.tree.TextFile;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;

/** Reads a topology file of htsim or of HPCC. The first starts with a word, the second with a number. */
public final class TopologyFile {
    private static final int MOST_MEBIBYTES = 128;

    private TopologyFile() {}

    public static Topology read(Path file) {
        Place place = Place.of(file.toString());
        String text = TextFile.read(file, MOST_MEBIBYTES, "a topology file");
        Iterator<List<Word>> lines = Word.lines(place.source(), text);
        if (!lines.hasNext()) {
            throw place.error("is empty; expected a topology in the format of htsim or HPCC");
        }
        boolean isHpcc = Character.isDigit(lines.next().getFirst().text().charAt(0));
        lines = Word.lines(place.source(), text);
        return isHpcc ? new HpccFile(place, lines).read() : new HtsimFile(place, lines).read();
    }
}
