package io.sluice.tools.nic.vectors;

import io.sluice.tools.capture.FileProblem;
import io.sluice.tools.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Writes a set of vectors. The manifest goes last, so a folder that has one is whole. */
record Folder(Path root, int widthBits) {
    private static final String MANIFEST = "manifest.json";
    private static final String BENCH = "crc_bench.v";

    void write(Recipe recipe, boolean uet, List<Source> sources) throws IOException {
        makeFolder(root);
        try {
            Files.deleteIfExists(root.resolve(MANIFEST));
        } catch (IOException e) {
            throw FileProblem.of("cannot replace " + root.resolve(MANIFEST), e);
        }
        List<Manifest.Entry> entries = new ArrayList<>();
        for (Source source : sources) {
            Vector vector = source.maker().apply(recipe);
            write(root.resolve(source.name()), vector);
            entries.add(vector.entry());
        }
        try (InputStream bench = Objects.requireNonNull(Folder.class.getResourceAsStream(BENCH))) {
            write(root.resolve(BENCH), bench.readAllBytes());
        }
        Manifest manifest = new Manifest(
                Manifest.VERSION,
                uet ? "uet" : "roce",
                Long.toString(recipe.seed()),
                recipe.mtu(),
                false,
                widthBits,
                recipe.tester(),
                recipe.device(),
                Masks.fields(uet),
                entries);
        write(root.resolve(MANIFEST), Json.indented(manifest) + "\n");
    }

    private void write(Path folder, Vector vector) throws IOException {
        makeFolder(folder);
        write(folder.resolve("both.pcap"), Formats.pcap(vector.frames()));
        write(folder.resolve("stimulus.pcap"), Formats.pcap(vector.frames(true)));
        write(folder.resolve("expected.pcap"), Formats.pcap(vector.frames(false)));
        List<byte[]> expected =
                vector.frames(false).stream().map(Vector.Timed::bytes).toList();
        writeFrames(
                folder,
                "stimulus",
                vector.frames(true).stream().map(Vector.Timed::bytes).toList());
        writeFrames(folder, "expected", expected);
        writeFrames(folder, "mask", expected.stream().map(Masks::of).toList());
        write(folder.resolve("initial.mem"), Formats.memory(vector.initialMemory()));
        write(folder.resolve("final.mem"), Formats.memory(vector.finalMemory()));
    }

    private void writeFrames(Path folder, String name, List<byte[]> frames) throws IOException {
        write(folder.resolve(name + ".hex"), Formats.hexLines(frames));
        write(folder.resolve(name + ".axis"), Formats.busWords(frames, widthBits));
    }

    private static void write(Path path, String text) throws IOException {
        write(path, text.getBytes(StandardCharsets.US_ASCII));
    }

    private static void write(Path path, byte[] bytes) throws IOException {
        try {
            Files.write(path, bytes);
        } catch (IOException e) {
            throw FileProblem.of("cannot write " + path, e);
        }
    }

    private static void makeFolder(Path folder) throws IOException {
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new IOException(folder + " is not a folder");
        }
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw FileProblem.of("cannot make the folder " + folder, e);
        }
    }
}
