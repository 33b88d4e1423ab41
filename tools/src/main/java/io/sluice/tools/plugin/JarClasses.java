package io.sluice.tools.plugin;

import io.sluice.tools.capture.FileProblem;
import io.sluice.tools.config.tree.TextFile;
import io.sluice.tools.text.Printable;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipException;

/** The classes of a user's jar. */
final class JarClasses {
    private static final String SUFFIX = ".class";

    private JarClasses() {}

    /** Those that the jar declares as services of this kind or, if it declares none, all that can be loaded. */
    static List<Class<?>> load(Path file, Class<?> kind) {
        try (JarFile jar = new JarFile(file.toFile())) {
            // The loader stays open for as long as the plug-in may load more classes, which is to the end.
            ClassLoader loader = new URLClassLoader(new URL[] {file.toUri().toURL()}, kind.getClassLoader());
            JarEntry services = jar.getJarEntry("META-INF/services/" + kind.getName());
            return services == null ? all(jar, loader, kind) : declared(jar, services, loader, file);
        } catch (ZipException _) {
            throw Plugins.at(file).error("is not a jar");
        } catch (IOException e) {
            throw Plugins.at(file)
                    .error(String.valueOf(FileProblem.of("cannot be read", e).getMessage()));
        }
    }

    private static List<Class<?>> declared(JarFile jar, JarEntry services, ClassLoader loader, Path file)
            throws IOException {
        byte[] bytes = jar.getInputStream(services).readNBytes(TextFile.MOST_BYTES);
        List<Class<?>> classes = new ArrayList<>();
        for (String line :
                new String(bytes, StandardCharsets.UTF_8).lines().distinct().toList()) {
            String name = line.replaceAll("#.*|\ufeff", "").strip();
            try {
                if (!name.isEmpty()) {
                    classes.add(Class.forName(name, false, loader));
                }
            } catch (ClassNotFoundException _) {
                throw Plugins.at(file)
                        .error("has no class " + Printable.quote(name) + ", which " + services + " names");
            }
        }
        return classes;
    }

    private static List<Class<?>> all(JarFile jar, ClassLoader loader, Class<?> kind) {
        List<Class<?>> classes = new ArrayList<>();
        LinkageError firstFault = null;
        for (String entry : jar.stream().map(JarEntry::getName).toList()) {
            // A hyphen is in META-INF, module-info and package-info.
            if (entry.endsWith(SUFFIX) && !entry.contains("-")) {
                String name =
                        entry.substring(0, entry.length() - SUFFIX.length()).replace('/', '.');
                try {
                    Class<?> type = Class.forName(name, false, loader);
                    // A jar may bundle Sluice's own classes, which are not what its user means.
                    if (loader.equals(type.getClassLoader())) {
                        classes.add(type);
                    }
                } catch (ClassNotFoundException _) {
                    // An entry whose name no class can have.
                } catch (LinkageError e) {
                    firstFault = firstFault == null ? e : firstFault;
                }
            }
        }
        // Bundled libraries often have classes that cannot be loaded, which matters only if nothing else was found.
        if (firstFault != null && classes.stream().noneMatch(kind::isAssignableFrom)) {
            throw firstFault;
        }
        return classes;
    }
}
