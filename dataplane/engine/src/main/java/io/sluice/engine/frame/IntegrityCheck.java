package io.sluice.engine.frame;

import io.sluice.codec.roce.Icrc;

/** Judges a frame's ICRC, once: the verdict travels with the frame. */
public final class IntegrityCheck {
    private final Icrc icrc = new Icrc();

    public Integrity judge(Frame frame) {
        if (frame.integrity() == Integrity.UNKNOWN) {
            frame.integrity(verdict(frame.parse()));
        }
        return frame.integrity();
    }

    private Integrity verdict(Frame frame) {
        if (!Fields.isRoce(frame) || frame.length() < frame.layout().end()) {
            return Integrity.NOT_CHECKED;
        }
        return icrc.verify(frame.buffer(), frame.offset(), frame.layout()) ? Integrity.GOOD : Integrity.BAD;
    }
}
