package io.sluice.tools.capture;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Puts the JDK's exceptions about files into words, since several hold only a path. */
public final class FileProblem {
    private FileProblem() {}

    /** Such as "cannot read a.pcap: no such file or directory". */
    public static IOException of(String action, Exception cause) {
        String reason = switch (cause) {
            case NoSuchFileException _ -> "no such file or directory";
            case AccessDeniedException _ -> "permission denied";
            case FileSystemException system when system.getReason() != null -> system.getReason();
            default -> String.valueOf(cause.getMessage());
        };
        return new IOException(action + ": " + reason, cause);
    }
}
