package io.sluice.engine.nic.uet.ses;

import io.sluice.codec.uet.Ses;
import io.sluice.codec.uet.SesRendezvous;
import io.sluice.engine.nic.uet.pds.Ends;
import io.sluice.engine.table.Chained;

/** What the first packet of a message says of it: enough to match it, to fetch it later, and to report it. */
final class Offer extends Chained<Offer> {
    final Ends ends = new Ends();
    int sourceNumber;
    long length;
    boolean isTagged;
    long tag;
    boolean hasImmediate;
    int immediate;
    boolean isRendezvous;
    long eagerBytes;
    long readOffset;

    /** The key by which a rendezvous is read, or the restart token of a deferrable send. */
    long key;

    void readFrom(Request request) {
        ends.copyFrom(request.packet().ends());
        length = request.length;
        isTagged = Opcodes.isTagged(request.opcode);
        tag = isTagged ? request.header.matchBits() : 0;
        hasImmediate = false;
        takeImmediate(request);
        isRendezvous = Ses.hasRendezvous(request.opcode);
        if (isRendezvous) {
            SesRendezvous source = request.rendezvous;
            sourceNumber = source.pidOnFep() << Endpoints.INDEX_BITS | source.resourceIndex();
            eagerBytes = request.pushedBytes();
            readOffset = source.readOffset();
            key = source.readMemoryKey();
        } else {
            sourceNumber = request.header.initiator();
            key = Integer.toUnsignedLong(request.header.initiatorRestartToken());
        }
    }

    /** Only the first packet has it, and that need not be the first to come. */
    void takeImmediate(Request request) {
        if (request.hasImmediate()) {
            hasImmediate = true;
            immediate = (int) request.header.headerData();
        }
    }

    void copyFrom(Offer other) {
        ends.copyFrom(other.ends);
        sourceNumber = other.sourceNumber;
        length = other.length;
        isTagged = other.isTagged;
        tag = other.tag;
        hasImmediate = other.hasImmediate;
        immediate = other.immediate;
        isRendezvous = other.isRendezvous;
        eagerBytes = other.eagerBytes;
        readOffset = other.readOffset;
        key = other.key;
    }
}
