package io.sluice.codec.capture;

/** The capture ends inside a record, as one does whose writer was killed. What came before is sound. */
public final class TruncatedCaptureException extends CaptureException {
    private static final long serialVersionUID = 1;

    TruncatedCaptureException(String source, long fileOffset, String part) {
        super(source, fileOffset, "the file ends in the middle of " + part);
    }
}
