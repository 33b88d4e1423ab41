package io.sluice.engine.nic.uet.pds;

import io.sluice.engine.DropReason;
import io.sluice.engine.frame.Frame;
import org.jspecify.annotations.Nullable;

/** Accounts for the frames that wait, in all of a NIC's PDCs, for an earlier packet. */
final class HeldFrames {
    private static final int MOST = 4096;

    private final Delivery pds;
    private final Packet packet = new Packet();
    private int count;

    HeldFrames(Delivery pds) {
        this.pds = pds;
    }

    int count() {
        return count;
    }

    /** The packet's frame, now the caller's; null if too many are held. */
    @Nullable
    Frame keep(Packet arrived) {
        if (count == MOST) {
            return null;
        }
        count++;
        arrived.kept = true;
        return arrived.frame();
    }

    /** Reads one again. The packet is valid until the next call. */
    Packet read(Frame frame) {
        packet.readEnvelope(frame, pds.config.dscps());
        packet.readPrologue(pds.wire.trailerBytes());
        // Its mark was reported when it came.
        packet.marked = false;
        return packet;
    }

    void consume(Frame frame) {
        count--;
        pds.adapter.consume(frame);
    }

    void drop(Frame frame, DropReason reason) {
        count--;
        pds.adapter.drop(frame, reason);
    }
}
