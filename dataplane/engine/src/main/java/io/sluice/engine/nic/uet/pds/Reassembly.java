package io.sluice.engine.nic.uet.pds;

import io.sluice.engine.table.Chained;

/** A message that is arriving on a PDC. Exactly one of its two methods is called, and the PDC has then forgotten it. */
public abstract class Reassembly extends Chained<Reassembly> {
    int messageId;

    /** Its last packet and all before it have been processed. */
    protected abstract void onInOrder();

    /** Its PDC has gone. */
    protected abstract void onAbandoned();
}
