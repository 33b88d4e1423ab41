package io.sluice.tools.config;

import io.sluice.engine.config.BufferConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.key.Type;

/** {@code buffer}. */
final class BufferSection {
    private static final Type<Double> ALPHA = Numbers.ratio(1.0 / 128, 128);

    static final Section KEYS = new Section("buffer");
    private static final Key<Long> SHARED =
            KEYS.key("shared", Values.BUFFER, "`16MiB`", "What all ports share. Headroom comes on top.");
    private static final Key<Double> LOSSLESS_ALPHA = KEYS.key(
            "lossless_alpha",
            ALPHA,
            "1",
            "A port's lossless priority pauses when it holds this times the free buffer.");
    private static final Key<Double> LOSSY_ALPHA =
            KEYS.key("lossy_alpha", ALPHA, "1", "A lossy egress queue may hold this times the free buffer.");

    private BufferSection() {}

    static BufferConfig read(Fields fields, BufferConfig base) {
        return new BufferConfig(
                fields.get(SHARED, base.sharedBytes()),
                fields.get(LOSSLESS_ALPHA, base.losslessAlpha()),
                fields.get(LOSSY_ALPHA, base.lossyAlpha()));
    }
}
