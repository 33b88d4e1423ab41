package io.sluice.tools.nic.vectors;

import java.util.List;

/** One case as the device saw it. The frames are in order, in both directions. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Vector(Manifest.Entry entry, List<Timed> frames, byte[] initialMemory, byte[] finalMemory) {
    record Timed(long timeNs, boolean isStimulus, byte[] bytes) {}

    List<Timed> frames(boolean stimulus) {
        return frames.stream().filter(frame -> frame.isStimulus() == stimulus).toList();
    }
}
