package io.sluice.tools.rewrite;

import io.sluice.codec.field.Dissection;
import io.sluice.codec.field.Field;
import java.util.function.LongUnaryOperator;

/**
 * A change to the occurrences of one field.
 *
 * @param everywhere whether it reaches past the outermost packet's headers
 */
record Edit(Field field, boolean everywhere, Change change) {
    interface Change {
        /** Changes {@link Target#high} and {@link Target#low}, which hold the old value. */
        void apply(Target target);
    }

    /** A change of a number by its old value alone. */
    static Change by(LongUnaryOperator function) {
        return target -> target.low = function.applyAsLong(target.low);
    }

    /** The layers from {@code outerEnd} on are inside a tunnel or quoted. */
    void apply(Target target, int outerEnd) {
        Dissection frame = target.frame();
        for (int at = field.first(frame);
                at != Field.NONE && (everywhere || Field.layerOf(at) < outerEnd);
                at = field.next(frame, at)) {
            target.change(field, at, change);
        }
    }
}
