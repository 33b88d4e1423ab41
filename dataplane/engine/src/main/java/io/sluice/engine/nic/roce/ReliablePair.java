package io.sluice.engine.nic.roce;

import io.sluice.codec.roce.Opcode;
import io.sluice.engine.DropReason;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Status;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An RC queue pair: a requester with its completer, and a responder. */
final class ReliablePair extends ConnectedPair {
    private @Nullable Requester requester;
    private @Nullable Completer completer;
    private @Nullable Responder responder;

    ReliablePair(Context context, QueuePairConfig config, int number) {
        super(context, config, number, Opcode.RC);
    }

    @Override
    public long acknowledgedBytes() {
        return requester == null ? 0 : requester.acknowledgedBytes();
    }

    @Override
    public String waitingFor() {
        return requester == null ? "" : requester.waitingFor(context.adapter.nowPs());
    }

    @Override
    void onConnected(Peer peer) {
        requester = new Requester(this, peer);
        completer = new Completer(this, requester, peer.mtu());
        responder = new Responder(this, peer);
    }

    @Override
    void onPosted(long nowPs, Work work) {
        if (requester == null) {
            fail(Status.LOC_QP_OP_ERR);
        } else {
            requester.onPosted(nowPs, work);
        }
    }

    @Override
    boolean onPacket(long nowPs, Arrival packet) {
        return Opcode.isResponse(packet.opcode())
                ? Objects.requireNonNull(completer).receive(nowPs, packet)
                : Objects.requireNonNull(responder).receive(nowPs, packet);
    }

    @Override
    void dropHeld(DropReason reason) {
        if (completer != null && responder != null) {
            completer.dropHeld(reason);
            responder.dropHeld(reason);
        }
    }

    @Override
    void onFailed() {
        if (requester != null && responder != null) {
            requester.onFailed();
            responder.onFailed();
        }
    }

    @Override
    void onClosed() {
        super.onClosed();
        if (requester != null && completer != null && responder != null) {
            requester.close();
            completer.close();
            responder.close();
        }
    }
}
