package io.sluice.tools.html;

/** What a chart's numbers count. The chart picks the multiple, so give seconds and not picoseconds. */
public enum Unit {
    SECONDS,
    BYTES,
    BITS_PER_SECOND,
    BYTES_PER_SECOND,
    /** From 0 to 1, shown in percent. */
    SHARE,
    NUMBER
}
