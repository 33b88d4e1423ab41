package io.sluice.tools.report;

import io.sluice.codec.ethernet.MacAddress;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.switching.SwitchTables;
import io.sluice.tools.text.Quantity;
import io.sluice.tools.text.Table;
import java.util.List;
import java.util.function.Function;

/** A switch's address, neighbour, route, QP and fault tables as text. Empty ones are left out. */
public final class TableReport {
    private static final int USUAL_ROWS = 20;

    private final StringBuilder text = new StringBuilder();
    private final int mostRows;

    private TableReport(int mostRows) {
        this.mostRows = mostRows;
    }

    public static String of(SwitchTables tables, boolean all) {
        TableReport report = new TableReport(all ? Integer.MAX_VALUE : USUAL_ROWS);
        report.add(
                new Table("address", "vlan", "port", "age"),
                tables.addresses(),
                address -> List.of(
                        MacAddress.format(address.mac()),
                        address.vlan() == 0 ? "-" : Integer.toString(address.vlan()),
                        address.port(),
                        address.agePs() / Picos.SECOND + "s"));
        report.add(
                new Table("neighbour", "mac", "interface", "state"),
                tables.neighbours(),
                neighbour -> List.of(
                        neighbour.address().toString(),
                        neighbour.mac() == 0 ? "-" : MacAddress.format(neighbour.mac()),
                        neighbour.interfaceName(),
                        neighbour.state()));
        report.add(
                new Table("route", "via", "interface"),
                tables.routes(),
                route -> List.of(
                        route.prefix().toString(),
                        route.via().isEmpty() ? "connected" : Table.list(route.via()),
                        Table.list(route.interfaceNames())));
        report.add(
                new Table("shim", "source", "qp", "destination", "qp", "rate", "queued", "cnps"),
                tables.qps(),
                qp -> List.of(
                        qp.port(),
                        qp.source().toString(),
                        qpNumber(qp.sourceQp()),
                        qp.destination().toString(),
                        qpNumber(qp.destinationQp()),
                        Quantity.RATE.rounded(qp.rateBps()),
                        Quantity.SIZE.rounded(qp.queuedBytes()),
                        Table.count(qp.cnps())));
        return report.text + faults(tables.faults());
    }

    /** Every rule, since the user wrote each. */
    public static String faults(List<SwitchTables.Fault> faults) {
        Table table = new Table("fault", "rule", "matches", "hits", "overflows");
        faults.forEach(fault -> table.row(
                Integer.toString(fault.number()),
                fault.rule(),
                Table.count(fault.matches()),
                Table.count(fault.hits()),
                Table.count(fault.overflows())));
        return table.hasRows() ? "\n" + table : "";
    }

    private <T> void add(Table table, List<T> entries, Function<T, List<String>> row) {
        entries.stream().limit(mostRows).map(row).forEach(table::row);
        if (table.hasRows()) {
            text.append('\n').append(table);
        }
        if (entries.size() > mostRows) {
            text.append("... and ")
                    .append(Table.count(entries.size() - mostRows))
                    .append(" more, which --all shows\n");
        }
    }

    private static String qpNumber(int qp) {
        return qp < 0 ? "unpaired" : "0x%06x".formatted(qp);
    }
}
