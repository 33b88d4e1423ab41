package io.sluice.engine.nic.uet.pds;

import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.table.Chained;
import org.jspecify.annotations.Nullable;

/**
 * What the SES gives the PDS to deliver. The PDS has it until it calls {@link #onUndeliverable}, or until the SES releases
 * it after {@link #onDelivered}. In between, its PDC stays open and watches that the peer is alive.
 */
public abstract class Message extends Chained<Message> {
    final Ends ends = new Ends();

    @Nullable
    Pdc pdc;

    Service service = Service.RUD;
    int jobId;
    int id;
    int sent;
    int unanswered;

    /** Packets whose data has not come back yet. */
    int awaited;

    /** Its share of its PDC's backlog. */
    long backlogBytes;

    /** Whether the PDS has gone on to the next message. */
    boolean passed;

    public final Ends ends() {
        return ends;
    }

    protected final int messageId() {
        return id;
    }

    /** The packets that have left at least once. */
    protected final int sentPackets() {
        return sent;
    }

    /** The packets that have had their responses. */
    protected final int answeredPackets() {
        return sent - unanswered;
    }

    /** It may shrink, to end the message early, but not below {@link #sentPackets}. */
    protected abstract int packets();

    /** The most payload in a packet of its kind. */
    protected abstract int mtu();

    /** The payload of all its packets. */
    protected abstract long payloadBytes();

    /** Begins and fills in one packet, for the first time or again. */
    protected abstract void write(int index, Wire wire, Views views);

    /** Whether each packet is answered with data, which may come apart from its ACK. */
    protected boolean readsData() {
        return false;
    }

    /** Whether its end is worth an ACK of its own. */
    protected boolean wantsAck() {
        return false;
    }

    /** A response other than the default one. Any data follows its header in the packet. */
    protected void onResponse(Response response, Packet packet) {}

    /** The target has had no buffer for one of its packets, this many times in a row. */
    protected void onNoBuffer(int times) {}

    /** Every packet has been answered. */
    protected abstract void onDelivered();

    protected abstract void onUndeliverable();

    final void reset() {
        pdc = null;
        sent = 0;
        unanswered = 0;
        awaited = 0;
        passed = false;
    }

    /** Says so if nothing is outstanding. Call it once after each step that can bring that about. */
    final void settle() {
        if (passed && unanswered == 0 && awaited == 0) {
            onDelivered();
        }
    }
}
