package io.sluice.tools.plugin;

import io.sluice.congestion.plugin.Settings;
import io.sluice.congestion.time.Picos;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Type;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.config.tree.Node;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Quantity;
import io.sluice.tools.text.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Supplier;

/** A plug-in's settings as a user wrote them, under a key of {@link #TYPE}. */
public final class PluginSettings implements Settings {
    /** A map whose keys only the plug-in knows. */
    public static final Type<Node> TYPE =
            new Type<>("a map", Map.of("type", List.of("object", "string")), List.of(), node -> node);

    private static final Type<Long> RATE = Numbers.amount(Quantity.RATE, 1, 1_000_000_000_000_000L);
    private static final Type<Long> DURATION = Numbers.amount(Quantity.DURATION, 0, Picos.LONGEST);
    private static final Type<Long> SIZE = Numbers.amount(Quantity.SIZE, 0, 1_000_000_000_000L);

    private final Place place;
    private final Map<String, Node> given;
    private final Set<String> asked = new ConcurrentSkipListSet<>();

    /** Those under this key, if it is given. */
    public PluginSettings(Fields fields, Key<Node> key) {
        place = fields.place(key);
        Node node = fields.get(key, Node.Mapping.empty(place));
        if (!(node instanceof Node.Mapping) && !node.isBlank()) {
            throw place.error("expected keys; write 'name: value' for each setting");
        }
        given = node instanceof Node.Mapping mapping ? mapping.entries() : Map.of();
    }

    /** Refuses a setting that the plug-in has not asked for. */
    public void refuseUnknown(String plugin) {
        given.forEach((name, value) -> {
            if (!asked.contains(name)) {
                throw value.place()
                        .under("")
                        .error(plugin + " has no setting " + Printable.quote(name) + "; "
                                + (asked.isEmpty() ? "it takes none" : Spelling.advice(name, asked)));
            }
        });
    }

    @Override
    public long rateBps(String name, long fallback) {
        return read(name, () -> RATE, fallback);
    }

    @Override
    public long durationPs(String name, long fallback) {
        return read(name, () -> DURATION, fallback);
    }

    @Override
    public long sizeBytes(String name, long fallback) {
        return read(name, () -> SIZE, fallback);
    }

    @Override
    public double number(String name, double fallback, double least, double most) {
        // An open end, written as an infinity, has no decimal form for a message.
        return read(name, () -> Numbers.ratio(Math.max(least, -1e18), Math.min(most, 1e18)), fallback);
    }

    @Override
    public int integer(String name, int fallback, int least, int most) {
        return read(name, () -> Numbers.integer(least, most), fallback);
    }

    @Override
    public boolean flag(String name, boolean fallback) {
        return read(name, () -> Words.FLAG, fallback);
    }

    @Override
    public <E extends Enum<E>> E choice(String name, E fallback) {
        return read(name, () -> Words.choice(fallback.getDeclaringClass()), fallback);
    }

    @Override
    public void require(boolean holds, String name, String problem) {
        if (!holds) {
            Node value = given.get(Node.Mapping.normal(name));
            throw (value == null ? place : value.place()).under(name).error(problem);
        }
    }

    private <V> V read(String name, Supplier<Type<V>> type, V fallback) {
        String key = Node.Mapping.normal(name);
        asked.add(key);
        Node value = given.get(key);
        return value == null ? fallback : type.get().read(value);
    }
}
