package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.ip.IpAddress;
import io.sluice.engine.table.BoundedTable;
import io.sluice.engine.table.Entry;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A NIC's congestion contexts: one for all RUD to a destination, and one for each ROD PDC. */
final class Contexts {
    private static final int IDS_PER_MODE = 128;

    private final Delivery pds;
    private final BoundedTable<Row> unordered;
    private final ArrayDeque<Context> spare = new ArrayDeque<>(1);
    private int opened;

    private static final class Row extends Entry {
        @Nullable
        Context context;
    }

    Contexts(Delivery pds) {
        this.pds = pds;
        unordered = new BoundedTable<>(
                2 * pds.config.pdcs().most(), pds.adapter.random().nextLong(), Row::new);
    }

    Context join(Pdc pdc, int mtu) {
        Context context;
        if (pdc.ordered) {
            context = open(pdc, mtu);
        } else {
            Row row = unordered.get(pdc.ends.high(), pdc.ends.low(), 0);
            if (row == null) {
                row = Objects.requireNonNull(unordered.add(pdc.ends.high(), pdc.ends.low(), 0));
                row.context = open(pdc, mtu);
            }
            context = Objects.requireNonNull(row.context);
        }
        context.pdcs.add(pdc);
        return context;
    }

    void leave(Pdc pdc, Context context) {
        context.pdcs.remove(pdc);
        if (!context.pdcs.isEmpty()) {
            context.wake();
            return;
        }
        if (!pdc.ordered) {
            unordered.remove(pdc.ends.high(), pdc.ends.low(), 0);
        }
        context.close();
        spare.push(context);
    }

    private Context open(Pdc pdc, int mtu) {
        Context context = spare.isEmpty() ? new Context(pds) : spare.pop();
        String name = (pdc.ordered ? "rod " : "rud ") + new IpAddress(pdc.ends.high(), pdc.ends.low());
        // IDs go round, so that a receiver does not take a new context for the last one.
        opened = (opened + 1) % IDS_PER_MODE;
        context.open(pds.line(name, mtu), opened + (pdc.ordered ? IDS_PER_MODE : 0));
        return context;
    }
}
