package io.sluice.tools.decode;

import io.sluice.codec.field.Dissection;
import io.sluice.codec.field.Field;
import io.sluice.codec.field.Registry;
import io.sluice.codec.field.TextBuffer;
import java.util.List;
import java.util.function.BiConsumer;

/** Every form of output, of which one prints every field. */
public final class AllPrinters {
    private AllPrinters() {}

    public static List<BiConsumer<Dissection, TextBuffer>> create() {
        List<Field> fields = Registry.names().stream().map(Registry::field).toList();
        List<Printer> printers = List.of(
                new SummaryPrinter(),
                new HexPrinter(new DetailPrinter()),
                new JsonPrinter(List.of()),
                new FieldsPrinter(fields, List.of()));
        return printers.stream()
                .<BiConsumer<Dissection, TextBuffer>>map(printer -> printer::print)
                .toList();
    }
}
