package io.sluice.tools.config;

import io.sluice.engine.config.MirrorConfig;
import io.sluice.engine.config.PortConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Located;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.config.tree.Place;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** {@code mirrors}. */
final class MirrorSection {
    private static final int MOST_MIRRORS = 16;

    static final Section KEYS = new Section("mirror");
    private static final Key<List<Located<String>>> PORTS = KEYS.key(
            "ports", Values.PORT_NAME.list(), "all but mirrors' targets", "The ports whose frames are copied.");
    private static final Key<MirrorConfig.Direction> DIRECTION = KEYS.key(
            "direction", Words.choice(MirrorConfig.Direction.class), "`both`", "What they receive, send, or both.");
    private static final Key<Located<String>> TO =
            KEYS.key("to", Values.PORT_NAME, "none", "The port that gets the copies. It carries nothing else.");
    private static final Key<Path> FILE = KEYS.key(
            "file",
            Words.text("a path", Path::of),
            "none",
            "A new pcapng file, in place of `to`. A relative path starts at the working directory.");

    private final List<Fields> given;
    private final List<PortConfig> ports;
    private final Set<String> targets = new HashSet<>();
    private final Map<Integer, Path> files = new TreeMap<>();

    MirrorSection(List<Fields> given, List<PortConfig> ports, Predicate<String> routed) {
        this.given = given;
        this.ports = ports;
        if (given.size() > MOST_MIRRORS) {
            throw given.get(MOST_MIRRORS)
                    .place()
                    .error("a switch can have " + MOST_MIRRORS + "; one can copy many ports");
        }
        Map<Path, Place> seen = new HashMap<>();
        for (int index = 0; index < given.size(); index++) {
            Fields mirror = given.get(index);
            if (mirror.has(TO) == mirror.has(FILE)) {
                throw mirror.place().error("give each either 'to: PORT' or 'file: PATH'");
            }
            if (mirror.has(FILE)) {
                Path file = mirror.get(FILE);
                Values.requireNew(
                        seen, file.toAbsolutePath().normalize(), mirror.place(FILE), file.toString(), "name another");
                files.put(index, file);
            } else {
                addTarget(mirror.get(TO), routed);
            }
        }
    }

    boolean isTarget(String port) {
        return targets.contains(port);
    }

    /** By the mirror's index. */
    Map<Integer, Path> files() {
        return files;
    }

    List<MirrorConfig> read() {
        return given.stream()
                .map(mirror -> new MirrorConfig(
                        sources(mirror),
                        mirror.get(DIRECTION, MirrorConfig.Direction.BOTH),
                        mirror.find(TO).map(Located::value).orElse(null)))
                .toList();
    }

    private void addTarget(Located<String> name, Predicate<String> routed) {
        String target = Values.port(name, ports).name();
        if (routed.test(target)) {
            throw name.place()
                    .error("port " + target + " is routed, and a mirror's target carries only copies; use another");
        }
        targets.add(target);
    }

    private List<String> sources(Fields mirror) {
        Map<String, Place> named = new LinkedHashMap<>();
        for (Located<String> name : mirror.get(PORTS, List.of())) {
            String port = Values.port(name, ports).name();
            if (isTarget(port)) {
                throw name.place()
                        .error("port " + port + " is a mirror's target, and cannot be mirrored; remove it here");
            }
            Values.requireNew(named, port, name.place(), "port " + port, "keep one");
        }
        List<String> sources = mirror.has(PORTS)
                ? List.copyOf(named.keySet())
                : ports.stream()
                        .map(PortConfig::name)
                        .filter(port -> !isTarget(port))
                        .toList();
        if (sources.isEmpty()) {
            throw mirror.place(PORTS).error("there is no port to mirror; name at least one");
        }
        return sources;
    }
}
