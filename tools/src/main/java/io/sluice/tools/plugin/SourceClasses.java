package io.sluice.tools.plugin;

import io.sluice.tools.config.tree.ConfigException;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.config.tree.TextFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** The classes of a user's source file, compiled in memory against Sluice's own. */
final class SourceClasses extends ClassLoader {
    private static final int MOST_ERRORS_SHOWN = 3;

    private final Map<String, ByteArrayOutputStream> compiled = new HashMap<>();

    private SourceClasses() {
        super(SourceClasses.class.getClassLoader());
    }

    static List<Class<?>> load(Path file) {
        String text = TextFile.read(file);
        // Asked first, because without the module even the compiler's interfaces are missing.
        if (ModuleLayer.boot().findModule("jdk.compiler").isEmpty()) {
            throw Plugins.at(file).error("this Java has no compiler; run Sluice with a JDK, or build a jar");
        }
        SourceClasses loader = new SourceClasses();
        Javac.compile(file, text, loader.compiled);
        return loader.compiled.keySet().stream().<Class<?>>map(loader::own).toList();
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!compiled.containsKey(name)) {
            throw new ClassNotFoundException(name);
        }
        return own(name);
    }

    private Class<?> own(String name) {
        Class<?> loaded = findLoadedClass(name);
        byte[] bytes = Objects.requireNonNull(compiled.get(name)).toByteArray();
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }

    private static final class Javac extends ForwardingJavaFileManager<JavaFileManager> {
        private final Map<String, ByteArrayOutputStream> classes;

        private Javac(JavaFileManager files, Map<String, ByteArrayOutputStream> classes) {
            super(files);
            this.classes = classes;
        }

        static void compile(Path file, String text, Map<String, ByteArrayOutputStream> classes) {
            JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
            DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
            List<String> options =
                    List.of("-proc:none", "-g", "-sourcepath", "", "-classpath", System.getProperty("java.class.path"));
            try (Javac files = new Javac(compiler.getStandardFileManager(found, Locale.ROOT, null), classes)) {
                if (!compiler.getTask(Writer.nullWriter(), files, found, options, null, List.of(source(file, text)))
                        .call()) {
                    throw errors(file, found);
                }
            } catch (IOException e) {
                throw Plugins.at(file).error("cannot be compiled: " + e.getMessage());
            }
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return classes.computeIfAbsent(name, _ -> new ByteArrayOutputStream());
                }
            };
        }

        private static JavaFileObject source(Path file, String text) {
            return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
                @Override
                public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                    return text;
                }

                // As with "java FILE", the file need not be named after its class.
                @Override
                public boolean isNameCompatible(String simpleName, JavaFileObject.Kind kind) {
                    return !simpleName.endsWith("-info");
                }
            };
        }

        private static ConfigException errors(Path file, DiagnosticCollector<JavaFileObject> found) {
            List<String> errors = found.getDiagnostics().stream()
                    .filter(fault -> fault.getKind() == Diagnostic.Kind.ERROR)
                    .map(fault -> new Place(file.toString(), (int) Math.max(0, fault.getLineNumber()), "") + ": "
                            + fault.getMessage(Locale.ROOT)
                                    .replaceAll("\\R\\s*", ", ")
                                    .replaceAll("\\s+", " "))
                    .toList();
            int more = errors.size() - MOST_ERRORS_SHOWN;
            return new ConfigException(errors.stream().limit(MOST_ERRORS_SHOWN).collect(Collectors.joining("; "))
                    + (more > 0 ? "; and " + more + " more" : ""));
        }
    }
}
