package io.sluice.codec.filter;

import org.jspecify.annotations.Nullable;

/** A comparison, by the signs of a difference that satisfy it. It holds if any occurrence satisfies it, or if all do. */
enum Relation {
    ANY_EQUAL("== eq any_eq", 0b010, false),
    ALL_EQUAL("=== all_eq", 0b010, true),
    ALL_UNEQUAL("!= ne all_ne", 0b101, true),
    ANY_UNEQUAL("!== ~= any_ne", 0b101, false),
    LESS("< lt", 0b001, false),
    AT_MOST("<= le", 0b011, false),
    GREATER("> gt", 0b100, false),
    AT_LEAST(">= ge", 0b110, false);

    private final String spellings;
    private final int signs;
    private final boolean all;

    Relation(String spellings, int signs, boolean all) {
        this.spellings = spellings;
        this.signs = signs;
        this.all = all;
    }

    static @Nullable Relation take(Scanner scanner) {
        for (Relation relation : values()) {
            if (scanner.take(relation.spellings.split(" ", -1))) {
                return relation;
            }
        }
        return null;
    }

    boolean accepts(int difference) {
        return (signs >> (Integer.signum(difference) + 1) & 1) != 0;
    }

    boolean needsAll() {
        return all;
    }
}
