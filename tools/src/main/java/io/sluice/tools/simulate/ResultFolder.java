package io.sluice.tools.simulate;

import io.sluice.tools.capture.FileProblem;
import io.sluice.tools.capture.WholeFile;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.text.Plain;
import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Warnings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each run of a sweep in a file of its own, which appears whole or not at all. The name is a hash of the run's
 * settings, of the files that it reads and of the program, so processes can share a folder, and folders merge by copying.
 */
public final class ResultFolder {
    private static final String MAGIC = "sluice-run ";
    private static final int FORMAT = 1;
    private static final String END = "end";
    private static final int NAME_BYTES = 16;

    private final Path folder;
    private final String program;
    private final Map<Path, String> hashes = new ConcurrentHashMap<>();

    /** @param program tells this build from one that may give other results */
    public ResultFolder(Path folder, String program) throws IOException {
        this.folder = folder;
        this.program = program;
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw FileProblem.of("cannot make the folder " + folder, e);
        }
    }

    /** The checksums of the classes in the running jar, which stay the same when the same sources are built again. */
    public static String thisProgram() throws IOException {
        Path jar = Path.of(System.getProperty("java.class.path"));
        if (!Files.isRegularFile(jar)) {
            return "unpackaged";
        }
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return Long.toHexString(zip.stream()
                    .filter(entry -> entry.getName().startsWith("io/sluice/"))
                    .mapToLong(ZipEntry::getCrc)
                    .sum());
        }
    }

    /** Input files count by their content, so that a sweep can move to another folder or machine. */
    String key(Map<String, Object> echo, List<Path> inputs) throws IOException {
        Map<String, Object> settings = new LinkedHashMap<>(echo);
        settings.remove("question");
        String text = Plain.json(List.of(settings, program)).replaceAll("\n *", "");
        for (Path input : inputs.stream().sorted(Comparator.reverseOrder()).toList()) {
            String quoted = Plain.json(input.toString());
            text = text.replace(quoted.substring(1, quoted.lastIndexOf('"')), hash(input));
        }
        return HexFormat.of().formatHex(digest().digest(text.getBytes(StandardCharsets.UTF_8)), 0, NAME_BYTES);
    }

    /** Null if it is not there, or is damaged and must run again. */
    Comparison.@Nullable Run find(String key) throws IOException {
        Path file = file(key);
        try {
            return parse(Files.readAllLines(file), file);
        } catch (NoSuchFileException _) {
            return null;
        } catch (CharacterCodingException | IllegalArgumentException _) {
            Warnings.print(file + " is damaged, so its run counts as missing");
            return null;
        } catch (IOException e) {
            throw FileProblem.of("cannot read " + file, e);
        }
    }

    void keep(String key, Comparison.Run run) throws IOException {
        StringBuilder text = new StringBuilder(MAGIC + FORMAT + "\n");
        text.append("seed ")
                .append(run.seed())
                .append("\nending ")
                .append(run.ending())
                .append("\nexpected ")
                .append(run.isAsExpected())
                .append('\n');
        run.notes().forEach(note -> text.append("note ").append(note).append('\n'));
        run.figures()
                .forEach((figure, value) -> text.append("figure ")
                        .append(figure)
                        .append(' ')
                        .append(value.toPlainString())
                        .append('\n'));
        try (WholeFile file = WholeFile.create(file(key).toString())) {
            file.write(text.append(END).append('\n').toString().getBytes(StandardCharsets.UTF_8));
            file.commit();
        }
    }

    private Path file(String key) {
        return folder.resolve(key + ".run");
    }

    private static Comparison.Run parse(List<String> lines, Path file) {
        if (lines.size() < 2 || !lines.getFirst().startsWith(MAGIC)) {
            throw new IllegalArgumentException();
        }
        if (Integer.parseInt(lines.getFirst().substring(MAGIC.length())) > FORMAT) {
            throw Place.of(file.toString())
                    .error("is from a later Sluice; this one reads version " + FORMAT
                            + ", so upgrade it or use another folder");
        }
        Map<String, List<String>> values = new HashMap<>();
        for (String line : lines) {
            String[] parts = line.split(" ", 2);
            values.computeIfAbsent(parts[0], _ -> new ArrayList<>()).add(parts[parts.length - 1]);
        }
        if (!values.keySet().containsAll(List.of("seed", "ending", "expected", END))) {
            throw new IllegalArgumentException();
        }
        Function<String, List<String>> all = key -> values.getOrDefault(key, List.of());
        Map<String, BigDecimal> figures = new LinkedHashMap<>();
        for (String figure : all.apply("figure")) {
            int space = figure.lastIndexOf(' ');
            figures.put(figure.substring(0, Math.max(0, space)), new BigDecimal(figure.substring(space + 1)));
        }
        return new Comparison.Run(
                Long.parseLong(all.apply("seed").getFirst()),
                all.apply("ending").getFirst(),
                all.apply("expected").contains("true"),
                figures,
                all.apply("note").stream().map(Printable::of).toList());
    }

    private String hash(Path input) throws IOException {
        String hash = hashes.get(input);
        if (hash == null) {
            MessageDigest digest = digest();
            try (InputStream in = new DigestInputStream(Files.newInputStream(input), digest)) {
                in.transferTo(OutputStream.nullOutputStream());
            }
            hash = HexFormat.of().formatHex(digest.digest());
            hashes.put(input, hash);
        }
        return hash;
    }

    private static MessageDigest digest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
