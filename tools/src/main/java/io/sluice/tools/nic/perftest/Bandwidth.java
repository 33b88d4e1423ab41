package io.sluice.tools.nic.perftest;

/** One row of a bandwidth test. Its peak and average are in bytes a second, until they are scaled. */
record Bandwidth(long size, long messages, double peak, double average, double millionsPerSecond) {
    static final Bandwidth NONE = new Bandwidth(0, 0, 0, 0, 0);

    Bandwidth scaled(double factor) {
        return new Bandwidth(size, messages, peak * factor, average * factor, millionsPerSecond);
    }

    /** Both directions together. As in perftest, the count is of one. */
    Bandwidth plus(Bandwidth other) {
        return new Bandwidth(
                size,
                messages,
                peak + other.peak,
                average + other.average,
                millionsPerSecond + other.millionsPerSecond);
    }
}
