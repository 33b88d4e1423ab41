package io.sluice.tools.config.key;

import io.sluice.tools.config.tree.Node;
import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys that one kind of map may have. Its owner declares them as it is loaded. */
public final class Section {
    /** Keys that start so are not read. They give YAML anchors a place. */
    static final String FREE_PREFIX = "x_";

    private final String name;
    private final List<Key<?>> keys = new ArrayList<>();
    private final Map<String, Key<?>> byName = new HashMap<>();
    private @Nullable Key<?> shorthand;

    /** The name is that of the schema's definition and the manual's table. */
    public Section(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    public List<Key<?>> keys() {
        return List.copyOf(keys);
    }

    /** Declares a key. Other names for it may follow the first, after spaces. */
    public <V> Key<V> key(String names, Type<V> type, String fallback, String meaning) {
        Key<V> key = new Key<>(List.of(names.split(" ", -1)), type, fallback, meaning);
        add(key);
        return key;
    }

    /** Declares the key that a single value stands for: {@code watchdog: off} is {@code watchdog: {action: off}}. */
    public <V> Key<V> shorthandKey(String names, Type<V> type, String fallback, String meaning) {
        Key<V> key = key(names, type, fallback, meaning + " It may stand alone, in place of the map.");
        shorthand = key;
        byName.put(Node.Mapping.SHORTHAND, key);
        return key;
    }

    /** Takes on the keys of another section too. */
    public Section including(Section other) {
        other.keys.forEach(this::add);
        return this;
    }

    /** Takes on some of another section's keys. */
    public void include(Section other, String... names) {
        Stream.of(names).forEach(each -> add(other.named(each).orElseThrow()));
    }

    /** The key that goes by this name, as a tree spells it. */
    public Optional<Key<?>> named(String written) {
        return Optional.ofNullable(byName.get(written));
    }

    /** This section as the type of a key. */
    public Type<Fields> type() {
        Map<String, Object> reference = Map.of("$ref", "#/$defs/" + name);
        Key<?> alone = shorthand;
        Map<String, Object> schema =
                alone == null ? reference : Type.anyOf(reference, alone.type().schema());
        return new Type<>("[" + name + "](#" + name + ")", schema, List.of(this), this::read);
    }

    /** This section and all that lie within it, each once. */
    public List<Section> withInner() {
        return Stream.concat(
                        Stream.of(this),
                        keys.stream()
                                .flatMap(key -> key.type().sections().stream())
                                .flatMap(inner -> inner.withInner().stream()))
                .distinct()
                .toList();
    }

    /** Reads and checks every key of a map. */
    public Fields read(Node node) {
        Map<String, Located<?>> values = new HashMap<>();
        entries(node).forEach((written, value) -> {
            if (written.startsWith(FREE_PREFIX)) {
                return;
            }
            Key<?> key = find(written, value);
            Located<?> earlier = values.put(key.name(), key.type().located().read(value));
            if (earlier != null) {
                throw value.place().error(key.name() + " is given twice, first at " + earlier.place() + "; keep one");
            }
        });
        for (Key<?> key : keys) {
            if (key.isRequired() && !values.containsKey(key.name())) {
                throw node.place()
                        .error("'" + key.name() + "' is missing; expected "
                                + key.type().description());
            }
        }
        return new Fields(node.place(), values);
    }

    private void add(Key<?> key) {
        keys.add(key);
        key.names().forEach(written -> byName.put(Node.Mapping.normal(written), key));
    }

    private Map<String, Node> entries(Node node) {
        return switch (node) {
            case Node.Mapping mapping -> mapping.entries();
            case Node.Scalar _ -> node.isBlank() ? Map.of() : Map.of(Node.Mapping.SHORTHAND, node);
            case Node.Sequence _ -> throw node.place().error("expected keys, not a list; " + example());
        };
    }

    private Key<?> find(String written, Node value) {
        Key<?> key = byName.get(written);
        if (key != null) {
            return key;
        }
        if (written.equals(Node.Mapping.SHORTHAND) && value instanceof Node.Scalar scalar) {
            throw value.place().error("expected keys, not " + Printable.quote(scalar.text()) + "; " + example());
        }
        throw value.place().under("").error("unknown key " + Printable.quote(written) + "; " + advice(written));
    }

    private String advice(String written) {
        List<String> owners = withInner().stream()
                .filter(inner -> inner.byName.containsKey(written))
                .map(Section::name)
                .toList();
        if (!owners.isEmpty()) {
            return "it belongs further in, under " + String.join(" or ", owners);
        }
        if (written.contains(":") || written.contains("=")) {
            return "write 'key: value', with a colon and a space";
        }
        return Spelling.advice(written, keys.stream().map(Key::name).toList());
    }

    private String example() {
        return "write 'key: value' with "
                + keys.stream().limit(6).map(Key::name).collect(Collectors.joining(", "))
                + (keys.size() > 6 ? ", ..." : "");
    }
}
