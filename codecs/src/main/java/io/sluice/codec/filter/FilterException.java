package io.sluice.codec.filter;

/** A filter that cannot be compiled. The message may quote any part of it. */
public final class FilterException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final int column;
    private final String unknownName;

    FilterException(int index, String problem) {
        this(index, problem, "");
    }

    FilterException(int index, String problem, String unknownName) {
        super("column " + (index + 1) + ": " + problem);
        this.column = index + 1;
        this.unknownName = unknownName;
    }

    /** Counts from 1. */
    public int column() {
        return column;
    }

    /** The name that is no field, if that is the fault, and otherwise empty. */
    public String unknownName() {
        return unknownName;
    }
}
