package io.sluice.tools.config.tree;

import io.sluice.tools.text.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a small text file, however an editor has encoded it. */
public final class TextFile {
    public static final int MOST_BYTES = 1 << 20;

    private TextFile() {}

    public static String read(Path file) {
        return read(file, MOST_BYTES >> 20, "a configuration file");
    }

    /** Reads a file of a kind, such as "a topology file", that has a limit of its own. */
    public static String read(Path file, int mostMebibytes, String kind) {
        Place place = Place.of(file.toString());
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes((mostMebibytes << 20) + 1);
            if (bytes.length > mostMebibytes << 20) {
                throw place.error("is larger than " + mostMebibytes + "MiB, the limit for " + kind);
            }
            String text = decode(bytes);
            if (text.indexOf('\0') >= 0) {
                throw place.error("is not a text file");
            }
            return text.startsWith("\ufeff") ? text.substring(1) : text;
        } catch (NoSuchFileException _) {
            throw place.error("no such file");
        } catch (AccessDeniedException _) {
            throw place.error("permission denied");
        } catch (IOException e) {
            throw place.error("cannot be read: " + e.getMessage());
        }
    }

    /** Finds a file beside the one that names it, if it is there, and else from the working directory. */
    public static Path locate(String name, Place place) {
        try {
            Path given = Path.of(name);
            Path beside = place.line() == 0 ? given : Path.of(place.source()).resolveSibling(given);
            return Files.exists(beside) ? beside : given;
        } catch (InvalidPathException _) {
            throw place.error(Printable.quote(name) + " cannot be a file's name");
        }
    }

    private static String decode(byte[] bytes) {
        // UTF-16 starts with a byte order mark, or else with an ASCII character and so a zero byte.
        int start = bytes.length < 2 ? -1 : (bytes[0] & 0xFF) << 8 | (bytes[1] & 0xFF);
        if (start == 0xFEFF || start >> 8 == 0) {
            return new String(bytes, StandardCharsets.UTF_16BE);
        }
        if (start == 0xFFFE || (start & 0xFF) == 0) {
            return new String(bytes, StandardCharsets.UTF_16LE);
        }
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException _) {
            return new String(bytes, Charset.forName("windows-1252"));
        }
    }
}
