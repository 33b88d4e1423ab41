package io.sluice.tools.config.topology;

import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.tree.Place;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Hands out the values of a map, and notes which keys were asked for and what they came to. */
final class Reading {
    private final Fields fields;
    private final Set<String> asked = new HashSet<>();
    private final Map<String, Object> resolved = new LinkedHashMap<>();

    Reading(Fields fields) {
        this.fields = fields;
    }

    /** The key's value or the fallback, which is then resolved. */
    <V> V get(Key<V> key, V fallback) {
        V value = find(key).orElse(fallback);
        resolve(key, value);
        return value;
    }

    /** For a key that only helps to settle others, or whose value the caller resolves. */
    <V> Optional<V> find(Key<V> key) {
        asked.add(key.name());
        return fields.find(key);
    }

    Fields inner(Key<Fields> key) {
        asked.add(key.name());
        return fields.inner(key);
    }

    /** Accepts keys that are read in another way. */
    Fields accept(Section section) {
        section.keys().forEach(key -> asked.add(key.name()));
        return fields;
    }

    void resolve(Key<?> key, Object value) {
        resolved.put(key.name(), value);
    }

    Place place(Key<?> key) {
        return fields.place(key);
    }

    Map<String, Object> resolved() {
        return resolved;
    }

    /** Refuses any key of the section that was given, and never asked for. */
    void refuseOthers(Section section, String subject) {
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
