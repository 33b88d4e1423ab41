package io.sluice.tools.html;

import io.sluice.tools.text.Printable;

/** An axis of a chart. A logarithmic one shows what is not above zero at its foot. */
public record Axis(String label, Unit unit, boolean log, boolean fromZero) {
    public Axis {
        label = Printable.of(label);
    }

    /** A linear axis that includes zero. */
    public static Axis linear(String label, Unit unit) {
        return new Axis(label, unit, false, true);
    }

    /** A linear axis that covers only the values in view. */
    public static Axis fitted(String label, Unit unit) {
        return new Axis(label, unit, false, false);
    }

    public static Axis logarithmic(String label, Unit unit) {
        return new Axis(label, unit, true, false);
    }

    /** Where a value lies, in a measure that is even along the axis. */
    double position(double value) {
        return log ? StrictMath.log(Math.max(value, Float.MIN_NORMAL)) : value;
    }
}
