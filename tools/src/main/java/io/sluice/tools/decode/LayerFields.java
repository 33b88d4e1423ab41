package io.sluice.tools.decode;

import io.sluice.codec.field.Dissection;
import io.sluice.codec.field.Field;
import io.sluice.codec.field.Layer;
import io.sluice.codec.field.Registry;
import java.util.EnumMap;
import java.util.Map;

/** The fields of each kind of layer, looked up when first needed. */
final class LayerFields {
    private final Map<Layer, Field[]> fields = new EnumMap<>(Layer.class);

    Field[] of(Layer layer) {
        return fields.computeIfAbsent(layer, kind -> Registry.fields(kind).toArray(new Field[0]));
    }

    /** From this occurrence on, the first that is no alias, if it lies before the layer at {@code end}. */
    static int shown(Field field, Dissection frame, int occurrence, int end) {
        int at = occurrence;
        while (at != Field.NONE && field.isAlias(at)) {
            at = field.next(frame, at);
        }
        return Field.layerOf(at) < end ? at : Field.NONE;
    }
}
