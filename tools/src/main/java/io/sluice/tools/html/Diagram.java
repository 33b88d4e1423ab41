package io.sluice.tools.html;

import io.sluice.tools.text.Printable;
import java.util.ArrayList;
import java.util.List;

/** Boxes and edges at given places, coloured by a measure that the reader picks. The caller keeps their number small. */
public final class Diagram extends Chart {
    private final Data data;

    /**
     * Something to colour by.
     *
     * @param full the value that gets the hottest colour; 0 for the largest there is
     */
    public record Measure(String name, Unit unit, double full) {
        public Measure {
            name = Printable.of(name);
        }
    }

    /**
     * A box.
     *
     * @param x of its centre, as a share of the width
     * @param y of its centre, in pixels from the top
     * @param width the share of the width that it may take
     * @param labels the longest first; it shows the first that fits
     * @param notes shown under the pointer
     * @param values one for each measure
     */
    public record Box(float x, int y, float width, List<String> labels, List<String> notes, List<Float> values) {
        public Box {
            labels = printable(labels);
            notes = printable(notes);
        }
    }

    /**
     * A line between two boxes, which are numbered as they were added.
     *
     * @param bend how many pixels its middle lies to the left of the straight way from one to the other
     */
    public record Edge(int one, int other, int bend, boolean dashed, List<String> notes, List<Float> values) {
        public Edge {
            notes = printable(notes);
        }
    }

    private record Caption(String text, int y) {}

    private record Data(
            int height, List<Measure> measures, List<Box> boxes, List<Edge> edges, List<Caption> captions) {}

    /** An empty diagram, so many pixels high. */
    public Diagram(String title, int height, List<Measure> measures) {
        super(title);
        data = new Data(height, List.copyOf(measures), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    public void add(Box box) {
        data.boxes().add(box);
    }

    public void add(Edge edge) {
        data.edges().add(edge);
    }

    /** Writes a word or two in the left margin. */
    public void caption(String text, int y) {
        data.captions().add(new Caption(Printable.of(text), y));
    }

    @Override
    String classes() {
        return "diagram wide";
    }

    @Override
    Object data() {
        return data;
    }

    private static List<String> printable(List<String> texts) {
        return texts.stream().map(Printable::of).toList();
    }
}
