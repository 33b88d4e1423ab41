package io.sluice.tools.config.scenario;

import io.sluice.fabric.job.Sizes;
import io.sluice.tools.config.key.Located;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Type;
import io.sluice.tools.config.key.Word;
import io.sluice.tools.config.tree.Node;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.config.tree.TextFile;
import io.sluice.tools.text.Quantity;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads distributions of flow sizes. */
final class SizePoints {
    private static final Type<Double> BYTES = Numbers.ratio(0, (double) JobKeys.MOST_BYTES);
    private static final Type<Double> PERCENT = Numbers.ratio(0, 100);
    private static final Type<Double> SHARE = Numbers.ratio(0, 1);
    private static final Type<Long> SIZE = Numbers.amount(Quantity.SIZE, 0, JobKeys.MOST_BYTES);

    private SizePoints() {}

    /** Lines of bytes and cumulative percent. A file that ends at 1 holds shares, as those of DCTCP's and pFabric's papers do. */
    static Sizes ofFile(Path file) {
        List<Located<Sizes.Point>> points = new ArrayList<>();
        Word.lines(file.toString(), TextFile.read(file, 16, "a distribution")).forEachRemaining(words -> {
            Place place = words.getFirst().place();
            if (words.size() != 2) {
                throw place.error("expected a size in bytes and a cumulative percentage, as in '10000 15'");
            }
            points.add(new Located<>(
                    new Sizes.Point(
                            Math.round(words.get(0).as("size", BYTES)),
                            words.get(1).as("percentage", PERCENT)),
                    place));
        });
        double whole = !points.isEmpty() && points.getLast().value().share() == 1 ? 1 : 100;
        return checked(points, whole, Place.of(file.toString()));
    }

    static Sizes ofList(Node list) {
        List<Located<Sizes.Point>> points = new ArrayList<>();
        for (Node item : list.asList()) {
            List<Node> pair = item.asList();
            if (pair.size() != 2) {
                throw item.place()
                        .error("each point is a size and the share of flows up to it, as in [[1KB, 0%], [1MB, 100%]]");
            }
            points.add(new Located<>(new Sizes.Point(SIZE.read(pair.get(0)), SHARE.read(pair.get(1))), item.place()));
        }
        return checked(points, 1, list.place());
    }

    private static Sizes checked(List<Located<Sizes.Point>> points, double whole, Place place) {
        for (int i = 1; i < points.size(); i++) {
            Sizes.Point before = points.get(i - 1).value();
            Sizes.Point point = points.get(i).value();
            if (point.bytes() < before.bytes() || point.share() < before.share()) {
                throw points.get(i).place().error("point " + (i + 1) + " goes back; sizes and shares must both rise");
            }
        }
        if (points.isEmpty() || points.getLast().value().share() != whole) {
            throw (points.isEmpty() ? place : points.getLast().place()).error("the distribution must end at 100%");
        }
        return new Sizes(points.stream()
                .map(point ->
                        new Sizes.Point(point.value().bytes(), point.value().share() / whole))
                .toList());
    }
}
