package io.sluice.codec.capture;

import java.io.IOException;

/** A capture that cannot be read any further. Every frame before {@link #fileOffset} has been delivered. */
public class CaptureException extends IOException {
    private static final long serialVersionUID = 1;

    private final long fileOffset;

    CaptureException(String source, long fileOffset, String problem) {
        super(source + ": " + problem + " (at byte " + fileOffset + ")");
        this.fileOffset = fileOffset;
    }

    /** Where the faulty header, record or block starts. */
    public long fileOffset() {
        return fileOffset;
    }
}
