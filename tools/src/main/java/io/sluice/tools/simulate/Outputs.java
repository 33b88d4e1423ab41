package io.sluice.tools.simulate;

import io.sluice.tools.capture.FileProblem;
import io.sluice.tools.capture.WholeFile;
import io.sluice.tools.config.tree.Place;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The files that a command writes. They are opened before it runs, so that a wrong name costs no time, and appear whole. */
public final class Outputs implements AutoCloseable {
    private final List<Path> inputs;
    private final Map<Path, WholeFile> files = new LinkedHashMap<>();

    /** @param inputs the files that none may replace */
    public Outputs(List<Path> inputs) {
        this.inputs = inputs;
    }

    public OutputStream open(Path file) throws IOException {
        for (Path input : inputs) {
            if (Files.isRegularFile(file) && Files.exists(input) && Files.isSameFile(file, input)) {
                throw Place.of(file.toString()).error("the run reads this file, and would overwrite it; name another");
            }
        }
        if (files.containsKey(name(file))) {
            throw Place.of(file.toString()).error("two outputs would go to this file; name another");
        }
        WholeFile whole = WholeFile.create(file.toString());
        files.put(name(file), whole);
        return whole;
    }

    /** Makes a folder, and opens these files in it. */
    public void openIn(Path folder, List<String> names) throws IOException {
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw FileProblem.of("cannot make the folder " + folder, e);
        }
        for (String name : names) {
            open(folder.resolve(name));
        }
    }

    /** Writes a file that has been opened. */
    public void write(Path file, String text) throws IOException {
        opened(file).write(text.getBytes(StandardCharsets.UTF_8));
    }

    public void write(Path file, Sheet sheet) throws IOException {
        Writer out = new BufferedWriter(new OutputStreamWriter(opened(file), StandardCharsets.UTF_8));
        sheet.writeCsv(out);
        out.flush();
    }

    public void commit() throws IOException {
        for (WholeFile file : files.values()) {
            file.commit();
        }
    }

    @Override
    public void close() {
        files.values().forEach(WholeFile::close);
    }

    private OutputStream opened(Path file) {
        return Objects.requireNonNull(files.get(name(file)));
    }

    private static Path name(Path file) {
        return file.toAbsolutePath().normalize();
    }
}
