package io.sluice.tools.config;

import io.sluice.live.config.JournalConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.config.tree.Node;
import io.sluice.tools.text.Quantity;
import java.nio.file.Path;
import java.util.Optional;

/** {@code record}. */
final class RecordSection {
    private enum Frames {
        WHOLE,
        HEADERS
    }

    static final Section KEYS = new Section("record");
    private static final Key<Path> DIRECTORY = KEYS.shorthandKey(
            "directory",
            Words.text("a path", Path::of),
            Key.REQUIRED,
            "Where the new journal goes. A relative path starts at the working directory.");
    private static final Key<Frames> FRAMES =
            KEYS.key("frames", Words.choice(Frames.class), "`whole`", "What is kept of each frame. Both replay alike.");
    private static final Key<Optional<Long>> LIMIT = KEYS.key(
            "limit",
            Numbers.amount(Quantity.SIZE, JournalConfig.LEAST_LIMIT_BYTES, 1_000_000_000_000_000L)
                    .describedAs("`4MiB` or more")
                    .optional("none"),
            "`none`",
            "The most disk space to take. The oldest segments are deleted to stay within it.");

    private RecordSection() {}

    /** Spells a lone directory out as a map, so that {@code --record} replaces it and does not give it twice. */
    static Node expand(Node record) {
        return record instanceof Node.Scalar && !record.isBlank()
                ? Node.Mapping.empty(record.place()).with(DIRECTORY.name(), record)
                : record;
    }

    static JournalConfig read(Fields fields, String configuration) {
        return new JournalConfig(
                fields.get(DIRECTORY),
                fields.get(FRAMES, Frames.WHOLE) == Frames.HEADERS,
                fields.get(LIMIT, Optional.empty()).orElse(JournalConfig.NO_LIMIT),
                configuration);
    }
}
