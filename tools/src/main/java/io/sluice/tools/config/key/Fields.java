package io.sluice.tools.config.key;

import io.sluice.tools.config.tree.Place;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The values that one map gave to the keys of its {@link Section}. */
public final class Fields {
    private final Place place;
    private final Map<String, Located<?>> values;

    Fields(Place place, Map<String, Located<?>> values) {
        this.place = place;
        this.values = values;
    }

    public Place place() {
        return place;
    }

    /** Where the key was given or, if it was not, where the map is. */
    public Place place(Key<?> key) {
        Located<?> given = values.get(key.name());
        return given == null ? place : given.place();
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    public boolean has(Key<?> key) {
        return values.containsKey(key.name());
    }

    @SuppressWarnings("unchecked") // The key's own type read the value.
    public <V> Optional<V> find(Key<V> key) {
        return Optional.ofNullable(values.get(key.name())).map(given -> (V) given.value());
    }

    /** The value of a required key. */
    public <V> V get(Key<V> key) {
        return find(key).orElseThrow();
    }

    public <V> V get(Key<V> key, V fallback) {
        return find(key).orElse(fallback);
    }

    /** The value of a key that a word can set to nothing. */
    public <V> @Nullable V getOrNull(Key<Optional<V>> key, @Nullable V fallback) {
        return has(key) ? get(key).orElse(null) : fallback;
    }

    /** An inner map, which is empty if it was not given. */
    public Fields inner(Key<Fields> key) {
        return get(key, new Fields(place, Map.of()));
    }

    /** Just this key's value, if it has one. */
    public Fields only(Key<?> key) {
        Located<?> given = values.get(key.name());
        return new Fields(place, given == null ? Map.of() : Map.of(key.name(), given));
    }

    /** These values, and those of the defaults for the keys that are missing here. */
    public Fields over(Fields defaults) {
        Map<String, Located<?>> all = new HashMap<>(defaults.values);
        all.putAll(values);
        return new Fields(place, all);
    }
}
