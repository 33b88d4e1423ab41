package io.sluice.tools.config.key;

import io.sluice.tools.config.tree.Place;
import io.sluice.tools.text.Quantity;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Hands out the values of a map, and notes which keys were asked for and what they came to. */
public final class Reading {
    private final Fields fields;
    private final Set<String> asked = new HashSet<>();
    private final Map<String, Object> resolved = new LinkedHashMap<>();

    public Reading(Fields fields) {
        this.fields = fields;
    }

    /** The key's value or the fallback, which is then resolved. */
    public <V> V get(Key<V> key, V fallback) {
        V value = find(key).orElse(fallback);
        resolve(key, value);
        return value;
    }

    /** The same for an amount, which is resolved with its unit. */
    public long amount(Key<Long> key, Quantity quantity, long fallback) {
        long value = find(key).orElse(fallback);
        resolve(key, quantity.exact(value));
        return value;
    }

    /** The same for a choice. */
    public <E extends Enum<E>> E choice(Key<E> key, E fallback) {
        E value = find(key).orElse(fallback);
        resolve(key, Words.of(value));
        return value;
    }

    /** For a key that only helps to settle others, or whose value the caller resolves. */
    public <V> Optional<V> find(Key<V> key) {
        asked.add(key.name());
        return fields.find(key);
    }

    public Fields inner(Key<Fields> key) {
        asked.add(key.name());
        return fields.inner(key);
    }

    /** Accepts keys that are read in another way. */
    public Fields accept(Section section) {
        section.keys().forEach(key -> asked.add(key.name()));
        return fields;
    }

    public void resolve(Key<?> key, Object value) {
        resolved.put(key.name(), value);
    }

    public Place place(Key<?> key) {
        return fields.place(key);
    }

    public Map<String, Object> resolved() {
        return resolved;
    }

    /** Refuses any key of the section that was given, and never asked for. */
    public void refuseOthers(Section section, String subject) {
        List<String> taken =
                section.keys().stream().map(Key::name).filter(asked::contains).toList();
        for (Key<?> key : section.keys()) {
            if (fields.has(key) && !asked.contains(key.name())) {
                throw fields.place(key)
                        .error("does not go with " + subject + ", which takes " + String.join(", ", taken));
            }
        }
    }
}
