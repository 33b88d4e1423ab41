package io.sluice.tools.config;

import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.tree.Node;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.config.tree.YamlReader;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The top of a configuration file: a map, with the version of its format. */
public final class FileTop {
    private static final int FORMAT = 1;
    private static final String VERSION = "version";

    private FileTop() {}

    /** Declares the version among a file's keys. */
    public static void versionKey(Section keys) {
        keys.key(VERSION, Numbers.integer(FORMAT, FORMAT).describedAs("1"), "1", "The format's version.");
    }

    /**
     * Reads a file, or gives an empty map if there is none.
     *
     * @param subject what errors name if there is no file
     * @param example a line that such a file might have
     */
    static Node.Mapping read(@Nullable Path file, String subject, String example) {
        return file == null ? Node.Mapping.empty(Place.of(subject)) : checked(YamlReader.read(file), example);
    }

    public static Node.Mapping checked(Node root, String example) {
        if (root instanceof Node.Mapping mapping) {
            checkVersion(mapping);
            return mapping;
        }
        if (root.isBlank()) {
            return Node.Mapping.empty(root.place());
        }
        throw root.place().error("expected keys, each with a colon and a space after it, such as '" + example + "'");
    }

    /** Comes before all else, because a later version's keys would be unknown. */
    private static void checkVersion(Node.Mapping root) {
        Node version = root.entries().get(VERSION);
        if (version != null && Numbers.integer(1, Integer.MAX_VALUE).read(version) > FORMAT) {
            throw version.place()
                    .error("the file is for a later Sluice; this one reads version " + FORMAT + ", so upgrade it");
        }
    }
}
