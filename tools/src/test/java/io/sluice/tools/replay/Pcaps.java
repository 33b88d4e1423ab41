package io.sluice.tools.replay;

import io.sluice.codec.capture.CaptureException;
import io.sluice.codec.capture.CaptureReader;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.DirectBuffer;

/** Captures as tests need them. */
final class Pcaps {
    private Pcaps() {}

    static String shared(String name) {
        return Needs.shared("captures/" + name).toString();
    }

    /** The frames in hex, as far as the file has been written. */
    static List<String> frames(Object file) {
        List<String> frames = new ArrayList<>();
        try (CaptureReader reader = CaptureReader.open(Path.of(file.toString()))) {
            while (reader.next()) {
                frames.add(hex(reader.buffer(), reader.offset(), reader.storedLength()));
            }
        } catch (CaptureException _) {
            // Its writer is in the middle of a record.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return frames;
    }

    static String hex(DirectBuffer buffer, int offset, int length) {
        byte[] bytes = new byte[length];
        buffer.getBytes(offset, bytes);
        return HexFormat.of().formatHex(bytes);
    }

    static String scapy(String program, String... args) {
        Needs.that(Files.exists(Path.of("/usr/lib/python3/dist-packages/scapy")), "python3-scapy");
        return Command.run(Stream.concat(Stream.of("/usr/bin/python3", "-c", program), Stream.of(args))
                        .toList())
                .orFail()
                .strip();
    }
}
