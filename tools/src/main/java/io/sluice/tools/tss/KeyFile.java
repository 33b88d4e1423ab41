package io.sluice.tools.tss;

import io.sluice.codec.tss.Secret;
import io.sluice.codec.tss.SecureDomain;
import io.sluice.tools.capture.FileProblem;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.config.tree.Node;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.config.tree.TextFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Reads and writes key files: lines of {@code name: value}, in which each {@code domain} starts another domain. Any part
 * of a line might be a key, so no error repeats one. That is also why the YAML reader is not used.
 */
public final class KeyFile {
    private static final int VERSION = 1;
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");

    private KeyFile() {}

    /**
     * The file's domains, of which there is at least one.
     *
     * @throws ConfigException if anything is wrong
     */
    public static List<SecureDomain> read(Path file, Consumer<String> warnings) {
        List<String> lines = TextFile.read(file).lines().toList();
        warnIfShared(file, warnings);
        List<DomainLines> domains = new ArrayList<>();
        boolean versioned = false;
        for (int i = 0; i < lines.size(); i++) {
            Place place = new Place(file.toString(), i + 1, "");
            String[] parts = content(lines.get(i)).split(":", 2);
            if (parts.length == 1 && (parts[0].isEmpty() || parts[0].equals("---"))) {
                continue;
            }
            String name = Node.Mapping.normal(parts[0]);
            if (!versioned) {
                checkVersion(name, unquoted(parts[parts.length - 1]), place);
                versioned = true;
                continue;
            }
            if (parts.length == 1) {
                throw place.error("expected 'name: value'");
            }
            if (name.equals("domain")) {
                domains.add(new DomainLines(place));
            } else if (domains.isEmpty()) {
                throw place.error("expected 'domain: NUMBER' before a domain's settings");
            }
            domains.getLast().add(name, unquoted(parts[1]), place);
        }
        return finished(domains, Place.of(file.toString()));
    }

    /** The domain of this number, or the only one. */
    public static SecureDomain choose(List<SecureDomain> domains, Optional<Integer> id, Place place) {
        List<SecureDomain> chosen = domains.stream()
                .filter(domain -> domain.id() == id.orElse(domain.id()))
                .toList();
        if (chosen.size() != 1) {
            throw place.error("name one of the key file's domains, "
                    + domains.stream().map(SecureDomain::id).toList());
        }
        return chosen.getFirst();
    }

    /** Makes a file that only its owner can read. One that exists is left alone. */
    public static void create(Path file, SecureDomain domain) throws IOException {
        Set<StandardOpenOption> options = Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        try (SeekableByteChannel out =
                Files.newByteChannel(file, options, PosixFilePermissions.asFileAttribute(OWNER_ONLY))) {
            for (ByteBuffer bytes = StandardCharsets.UTF_8.encode(text(domain)); bytes.hasRemaining(); ) {
                out.write(bytes);
            }
        } catch (FileAlreadyExistsException e) {
            throw new IOException(file + " exists, and keys are never overwritten", e);
        } catch (IOException e) {
            throw FileProblem.of("cannot write " + file, e);
        }
    }

    private static String text(SecureDomain domain) {
        StringBuilder text = new StringBuilder("version: " + VERSION + "\n\n");
        text.append("domain: %d\nmode: %s\n".formatted(domain.id(), Words.of(domain.mode())));
        for (int association = 0; association < 2; association++) {
            Secret key = domain.key(association);
            if (key != null) {
                text.append("key%d: %s\n".formatted(association, HexFormat.of().formatHex(key.reveal())));
            }
        }
        text.append("send: %d\nepoch: %d\nepoch_lifetime: %d\n"
                .formatted(domain.sendKey(), domain.epoch(), domain.epochLifetime()));
        if (domain.mode() == SecureDomain.Mode.CLUSTER) {
            text.append("rekey_mask: 0x%x\nrekey_shift: %d\n".formatted(domain.rekeyMask(), domain.rekeyShift()));
        }
        return text.append(domain.sourceIds() ? "source_ids: true\n" : "").toString();
    }

    /** A line without its comment, and with the spaces that pasting brings made plain. */
    private static String content(String line) {
        return line.replaceFirst("#.*", "").replaceAll("\\h", " ").strip();
    }

    private static String unquoted(String value) {
        return value.strip().replaceFirst("^(['\"])(.*)\\1$", "$2");
    }

    private static void checkVersion(String name, String value, Place place) {
        if (!name.equals("version")) {
            throw place.error("a key file starts with 'version: " + VERSION + "'; 'sluice nic keys FILE' makes one");
        }
        if (!value.equals(Integer.toString(VERSION))) {
            throw place.error("this Sluice reads only version " + VERSION + " of key files");
        }
    }

    private static List<SecureDomain> finished(List<DomainLines> drafts, Place file) {
        Map<Integer, SecureDomain> domains = new LinkedHashMap<>();
        for (DomainLines draft : drafts) {
            SecureDomain domain = draft.finish();
            if (domains.put(domain.id(), domain) != null) {
                throw draft.place().error("this domain is given twice; keep one");
            }
        }
        if (domains.isEmpty()) {
            throw file.error("has no domain; 'sluice nic keys FILE' makes a key file");
        }
        return List.copyOf(domains.values());
    }

    private static void warnIfShared(Path file, Consumer<String> warnings) {
        try {
            Set<PosixFilePermission> allowed = Files.getPosixFilePermissions(file);
            if (allowed.contains(PosixFilePermission.GROUP_READ) || allowed.contains(PosixFilePermission.OTHERS_READ)) {
                warnings.accept("other users can read the keys in " + file + "; run chmod 600 on it");
            }
        } catch (IOException | UnsupportedOperationException _) {
            warnings.accept("cannot tell whether other users can read the keys in " + file);
        }
    }
}
