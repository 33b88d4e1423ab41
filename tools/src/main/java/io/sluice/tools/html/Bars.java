package io.sluice.tools.html;

import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Table;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** One value for each of several things, with its spread. It shows the first 100, and its title says so. */
public final class Bars extends Chart {
    private static final int MOST = 100;

    private final Axis axis;
    private final List<Bar> bars = new ArrayList<>();
    private int offered;

    private record Bar(String label, BigDecimal value, BigDecimal low, BigDecimal high) {}

    private record Data(Axis axis, List<Bar> bars) {}

    public Bars(String title, Axis axis) {
        super(title);
        this.axis = axis;
    }

    /** Adds a bar with a whisker from low to high, unless one of the numbers is not finite. */
    public Bars bar(String label, double value, double low, double high) {
        if (Double.isFinite(value + low + high) && ++offered <= MOST) {
            bars.add(new Bar(Printable.of(label), number(value), number(low), number(high)));
        }
        return this;
    }

    @Override
    String title() {
        return super.title() + (offered > MOST ? " (the first " + MOST + " of " + Table.count(offered) + ")" : "");
    }

    @Override
    String classes() {
        return "bars";
    }

    @Override
    Object data() {
        return new Data(axis, bars);
    }
}
