package io.sluice.tools.plugin;

import io.sluice.congestion.plugin.Named;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Spelling;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds an implementation of an interface: by name on the class path, or in a user's jar or source file. */
public final class Plugins {
    /** For a key's description. */
    public static final String FILE = "a `.java` file or a jar, with `#CLASS` after it if it holds several";

    private static final Pattern IN_FILE = Pattern.compile("(?is)(.+\\.(jar|java))(?:#(.+))?");

    private Plugins() {}

    /**
     * Makes the plug-in that the text names: {@code NAME}, {@code FILE} or {@code FILE#CLASS}. Only a {@link Named} one
     * can be had by name.
     *
     * @throws ConfigException if it cannot be found, compiled or made
     */
    public static <T> T load(Class<T> kind, String text, Place place) {
        Matcher match = IN_FILE.matcher(text);
        if (!match.matches()) {
            return byName(kind, text, place);
        }
        Path file = path(match.group(1), place);
        try {
            List<Class<?>> classes =
                    match.group(2).equalsIgnoreCase("jar") ? JarClasses.load(file, kind) : SourceClasses.load(file);
            return make(choose(classes, kind, match.group(3), file), file);
        } catch (UnsupportedClassVersionError _) {
            throw at(file).error("was built for a newer Java than "
                    + Runtime.version().feature());
        } catch (LinkageError e) {
            throw at(file).error(
                            "cannot be loaded: " + PluginException.describe(e.getCause() == null ? e : e.getCause()));
        }
    }

    /** The file that the text names, if it names one. */
    public static Optional<Path> file(String text, Place place) {
        Matcher match = IN_FILE.matcher(text);
        return match.matches() ? Optional.of(path(match.group(1), place)) : Optional.empty();
    }

    /** Whether it is one of Sluice's own, which need no watching. */
    static boolean isOurs(Object plugin) {
        return plugin.getClass().getName().startsWith("io.sluice.congestion.")
                && Objects.equals(plugin.getClass().getClassLoader(), Named.class.getClassLoader());
    }

    /** Reads a file's name. */
    public static Path path(String text, Place place) {
        try {
            return Path.of(text);
        } catch (InvalidPathException _) {
            throw place.error(Printable.quote(text) + " cannot be a file's name");
        }
    }

    static Place at(Path file) {
        return Place.of(file.toString());
    }

    private static <T> T byName(Class<T> kind, String name, Place place) {
        Map<String, T> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        try {
            for (T plugin : ServiceLoader.load(kind, Plugins.class.getClassLoader())) {
                if (plugin instanceof Named named) {
                    known.putIfAbsent(named.name(), plugin);
                }
            }
        } catch (ServiceConfigurationError e) {
            throw place.error("a plug-in on the class path is broken: " + e.getMessage());
        }
        T found = known.get(name);
        if (found != null) {
            return found;
        }
        if (known.isEmpty() || name.contains("/") || name.contains(".")) {
            throw place.error(Printable.quote(name) + " is not a .java file or a .jar");
        }
        throw place.error(Printable.quote(name) + " is not built in, nor a .java file or a .jar; "
                + Spelling.advice(name, known.keySet()));
    }

    private static <T> Class<? extends T> choose(
            List<Class<?>> classes, Class<T> kind, @Nullable String wanted, Path file) {
        List<Class<?>> fitting = classes.stream()
                .filter(type -> kind.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers()))
                .filter(type -> !type.isAnonymousClass() && !type.isLocalClass())
                .sorted(Comparator.comparing(Class::getName))
                .toList();
        if (fitting.isEmpty()) {
            throw at(file).error("has no class that implements " + kind.getName());
        }
        List<String> names = fitting.stream().map(Class::getName).toList();
        List<Class<?>> chosen = fitting.stream()
                .filter(type -> wanted == null
                        || type.getName().equals(wanted)
                        || type.getSimpleName().equals(wanted))
                .toList();
        if (wanted != null && chosen.isEmpty()) {
            throw at(file).error("has no " + kind.getSimpleName() + " named " + Printable.quote(wanted) + "; "
                    + Spelling.advice(wanted, names));
        }
        if (chosen.size() > 1) {
            throw at(file).error("has several classes that implement " + kind.getSimpleName() + " ("
                    + String.join(", ", names) + "); name one, as in " + file + "#" + names.getFirst());
        }
        return chosen.getFirst().asSubclass(kind);
    }

    private static <T> T make(Class<? extends T> type, Path file) {
        try {
            Constructor<? extends T> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (InvocationTargetException e) {
            throw at(file).error("the constructor of " + type.getName() + " threw "
                    + PluginException.describe(Objects.requireNonNullElse(e.getCause(), e)));
        } catch (ReflectiveOperationException _) {
            throw at(file).error(type.getName() + " needs a constructor without arguments");
        }
    }
}
