package io.sluice.tools.config;

import io.sluice.engine.offload.Stage;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.config.tree.ConfigException;
import io.sluice.tools.config.tree.Node;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.plugin.PluginException;
import io.sluice.tools.plugin.PluginSettings;
import io.sluice.tools.plugin.Plugins;
import io.sluice.tools.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** One of {@code offloads}, of a switch or a NIC. Reading it runs the code that it names. */
final class OffloadSection {
    static final Section KEYS = new Section("offload");
    private static final Key<String> FILE = KEYS.shorthandKey(
            "file", Words.text(Plugins.FILE, text -> text), Key.REQUIRED, "The [stage](faults.md#offloads).");
    private static final Key<Node> SETTINGS = KEYS.key("settings", PluginSettings.TYPE, "none", "The stage's own.");

    private OffloadSection() {}

    static List<Stage> read(List<Fields> offloads) {
        return offloads.stream().map(OffloadSection::load).toList();
    }

    /**
     * A journal's list with the user's files in the place of its own, which are never opened. Only the settings stay.
     *
     * @throws ConfigException unless there is one file for each stage
     */
    static Node withFiles(Node recorded, List<String> files) {
        List<Node> stages = recorded.asList();
        if (stages.isEmpty() && !files.isEmpty()) {
            throw Place.of("--offload")
                    .error("the switch had no stages; to see what one would do, use --set offloads=FILE");
        }
        if (stages.size() != files.size()) {
            throw Place.of("the journal")
                    .error(
                            "its switch ran "
                                    + stages.stream()
                                            .map(OffloadSection::describe)
                                            .collect(Collectors.joining(", "))
                                    + ", and code that a journal names is never loaded; give one --offload FILE for each, in that order");
        }
        List<Node> named = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            Place place = Place.of("--offload " + files.get(i));
            Node.Mapping stage = Node.Mapping.empty(place).with(FILE.name(), new Node.Scalar(place, files.get(i)));
            Node settings =
                    stages.get(i) instanceof Node.Mapping keys ? keys.entries().get(SETTINGS.name()) : null;
            named.add(settings == null ? stage : stage.with(SETTINGS.name(), settings));
        }
        return new Node.Sequence(recorded.place(), named);
    }

    private static String describe(Node stage) {
        Node file = stage instanceof Node.Mapping keys
                ? keys.entries().getOrDefault(FILE.name(), keys.entries().get(Node.Mapping.SHORTHAND))
                : stage;
        return file instanceof Node.Scalar name ? Printable.quote(name.text()) : "a stage";
    }

    private static Stage load(Fields fields) {
        Stage stage = Plugins.load(Stage.class, fields.get(FILE), fields.place(FILE));
        PluginSettings settings = new PluginSettings(fields, SETTINGS);
        try {
            stage.configure(settings);
        } catch (ConfigException e) {
            throw e;
        } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
            throw fields.place(FILE)
                    .error(PluginException.threw(stage, "configure", e).toString());
        }
        settings.refuseUnknown(fields.get(FILE));
        return stage;
    }
}
