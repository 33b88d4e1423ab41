package io.sluice.tools.decode;

import io.sluice.codec.capture.CaptureReader;
import io.sluice.codec.field.Dissection;
import io.sluice.codec.field.Field;
import io.sluice.codec.field.Format;
import io.sluice.codec.field.TextBuffer;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.agrona.DirectBuffer;

/**
 * {@code -T json}: an array with an object per frame, as tshark has it, and every value a string. Chosen fields are
 * arrays. Otherwise each protocol is an object of its fields, and whatever occurs twice becomes an array.
 */
final class JsonPrinter implements Printer {
    private static final long NANOS_PER_DAY = 86_400_000_000_000L;

    private final List<Field> chosen;
    private final LayerFields fields = new LayerFields();
    private final Set<String> protocolsDone = new HashSet<>();
    private final Set<String> fieldsDone = new HashSet<>();
    private boolean started;
    private boolean empty;
    private int depth;

    JsonPrinter(List<Field> chosen) {
        this.chosen = chosen;
    }

    @Override
    public void begin(TextBuffer out) {
        open('[', out);
    }

    @Override
    public void print(Dissection frame, TextBuffer out) {
        started = true;
        long day = frame.timeNs() == CaptureReader.NO_TIME ? 0 : Math.floorDiv(frame.timeNs(), NANOS_PER_DAY);
        open('{', item(out));
        key("_index", out)
                .put("\"packets-")
                .put(LocalDate.ofEpochDay(day).toString())
                .put('"');
        key("_type", out).put("\"doc\"");
        key("_score", out).put("null");
        open('{', key("_source", out));
        open('{', key("layers", out));
        if (chosen.isEmpty()) {
            protocols(frame, out);
        } else {
            chosenFields(frame, out);
        }
        close('}', out);
        close('}', out);
        close('}', out);
    }

    @Override
    public void end(TextBuffer out) {
        out.put(started ? "\n]\n" : "]\n");
    }

    private void chosenFields(Dissection frame, TextBuffer out) {
        fieldsDone.clear();
        for (Field field : chosen) {
            if (field.first(frame) != Field.NONE && fieldsDone.add(field.name())) {
                open('[', key(field.name(), out));
                for (int at = field.first(frame); at != Field.NONE; at = field.next(frame, at)) {
                    value(field, frame, at, item(out));
                }
                close(']', out);
            }
        }
    }

    private void protocols(Dissection frame, TextBuffer out) {
        protocolsDone.clear();
        for (int index = 0; index < frame.count(); index++) {
            String name = frame.layer(index).protocol();
            if (name.isEmpty() || !protocolsDone.add(name)) {
                continue;
            }
            key(name, out);
            if (again(frame, index) == frame.count()) {
                protocol(frame, index, out);
                continue;
            }
            open('[', out);
            for (int each = index; each < frame.count(); each = again(frame, each)) {
                protocol(frame, each, item(out));
            }
            close(']', out);
        }
    }

    /** The next layer of the same protocol, or the count of layers. */
    private static int again(Dissection frame, int index) {
        int next = index + 1;
        while (next < frame.count()
                && !frame.layer(next).protocol().equals(frame.layer(index).protocol())) {
            next++;
        }
        return next;
    }

    private void protocol(Dissection frame, int first, TextBuffer out) {
        int end = first + 1;
        while (end < frame.count() && !frame.layer(end).isProtocol()) {
            end++;
        }
        fieldsDone.clear();
        open('{', out);
        for (int index = first; index < end; index++) {
            for (Field field : fields.of(frame.layer(index))) {
                int at = LayerFields.shown(field, frame, field.firstFrom(frame, index), end);
                if (at != Field.NONE && fieldsDone.add(field.name())) {
                    values(field, frame, at, end, key(field.name(), out));
                }
            }
        }
        close('}', out);
    }

    private void values(Field field, Dissection frame, int first, int end, TextBuffer out) {
        if (LayerFields.shown(field, frame, field.next(frame, first), end) == Field.NONE) {
            value(field, frame, first, out);
            return;
        }
        open('[', out);
        for (int at = first; at != Field.NONE; at = LayerFields.shown(field, frame, field.next(frame, at), end)) {
            value(field, frame, at, item(out));
        }
        close(']', out);
    }

    private static void value(Field field, Dissection frame, int at, TextBuffer out) {
        out.put('"');
        if (field.format() == Format.TEXT) {
            DirectBuffer bytes = field.bytes(frame, at);
            for (char c : bytes.getStringWithoutLengthUtf8(0, bytes.capacity()).toCharArray()) {
                boolean plain = c >= ' ' && c < 0x7F && c != '"' && c != '\\';
                if (plain) {
                    out.put(c);
                } else {
                    out.put("\\u").hex(c, 4);
                }
            }
        } else {
            field.print(frame, at, out);
        }
        out.put('"');
    }

    private void open(char bracket, TextBuffer out) {
        out.put(bracket);
        depth++;
        empty = true;
    }

    private void close(char bracket, TextBuffer out) {
        depth--;
        (empty ? out : newLine(out)).put(bracket);
        empty = false;
    }

    private TextBuffer key(String name, TextBuffer out) {
        return item(out).put('"').put(name).put("\": ");
    }

    private TextBuffer item(TextBuffer out) {
        out.put(empty ? "" : ",");
        empty = false;
        return newLine(out);
    }

    private TextBuffer newLine(TextBuffer out) {
        out.put('\n');
        for (int i = 0; i < depth; i++) {
            out.put("  ");
        }
        return out;
    }
}
