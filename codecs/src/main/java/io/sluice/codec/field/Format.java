package io.sluice.codec.field;

/** What kind of value a field has, and so how it prints and what it may be compared with. */
public enum Format {
    DECIMAL,
    HEX,
    FLAG,
    MAC,
    IPV4,
    IPV6,
    /** Signed nanoseconds. */
    SECONDS,
    /** Nanoseconds since 1970, shown in UTC. */
    DATE,
    BYTES,
    TEXT,
    /** A protocol's bytes, with its payload. It prints as its name. */
    PROTOCOL;

    /** Whether values come from {@link Field#bytes} rather than {@link Field#value}. */
    public boolean isSequence() {
        return this == BYTES || this == TEXT || this == PROTOCOL;
    }

    public boolean isInteger() {
        return this == DECIMAL || this == HEX || this == FLAG;
    }

    public boolean isTime() {
        return this == SECONDS || this == DATE;
    }
}
