package io.sluice.tools.rewrite;

import io.sluice.codec.field.Dissection;
import io.sluice.codec.field.Field;

/** The frame under edit. Its checksums are noted before the first write that changes anything. */
final class Target {
    private final boolean repair;
    private Dissection frame = new Dissection();
    private boolean reverse;
    private boolean opened;

    Target(boolean repair) {
        this.repair = repair;
    }

    void begin(Dissection dissection, boolean fromServer) {
        frame = dissection;
        reverse = fromServer;
        opened = false;
    }

    Dissection frame() {
        return frame;
    }

    /** Whether the frame goes from server to client. */
    boolean isReverse() {
        return reverse;
    }

    void write(Field field, int at, long high, long low) {
        if (field.value(frame, at) != low || field.high(frame, at) != high) {
            open();
            field.write(frame, at, high, low);
        }
    }

    void write(Field field, int at, byte[] bytes) {
        open();
        field.write(frame, at, bytes);
    }

    /** Brings the checksums up to date, and says whether the frame may have changed. */
    boolean finish() {
        if (repair) {
            open();
        }
        if (opened) {
            frame.checksums().restore();
        }
        return opened;
    }

    private void open() {
        if (!opened) {
            frame.checksums().remember(repair);
            opened = true;
        }
    }
}
