package io.sluice.engine.nic.uet.ses;

import io.sluice.codec.Header;
import io.sluice.codec.uet.Ses;
import io.sluice.codec.uet.SesAtomic;
import io.sluice.codec.uet.SesRendezvous;
import io.sluice.codec.uet.SesStandardRequest;
import io.sluice.engine.nic.uet.pds.Packet;
import io.sluice.engine.nic.verbs.MemoryRegion;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The standard request in the packet that is being handled. */
final class Request {
    final SesStandardRequest header = new SesStandardRequest();
    final SesAtomic atomic = new SesAtomic();
    final SesRendezvous rendezvous = new SesRendezvous();

    int opcode;
    boolean first;
    boolean last;

    /** Of the whole message. */
    long length;

    /** Where in the message this packet's payload belongs. */
    long offset;

    int payloadAt;
    int payloadBytes;

    private @Nullable Packet packet;

    /** False if the packet has no whole standard request of version 0. */
    boolean readFrom(Packet from) {
        packet = from;
        if (from.nextHeader() != Ses.STANDARD_REQUEST || !from.ses(header, 0) || header.version() != 0) {
            return false;
        }
        opcode = header.opcode();
        first = header.startOfMessage();
        last = header.endOfMessage();
        length = Integer.toUnsignedLong(header.requestLength());
        offset = first ? 0 : Integer.toUnsignedLong(header.messageOffset());
        payloadAt = SesStandardRequest.LENGTH;
        Header extension = Ses.hasAtomic(opcode) ? atomic : Ses.hasRendezvous(opcode) ? rendezvous : null;
        if (extension != null) {
            if (!from.ses(extension, payloadAt)) {
                return false;
            }
            payloadAt += extension.length();
        }
        payloadBytes = from.sesBytes() - payloadAt;
        return true;
    }

    Packet packet() {
        return Objects.requireNonNull(packet);
    }

    boolean isFromPeerOf(Endpoint endpoint) {
        return endpoint.isPeer(packet().ends(), header.initiator());
    }

    boolean isWhole() {
        return first && last;
    }

    boolean hasImmediate() {
        return first && header.headerDataValid();
    }

    /** The bytes that the message's packets carry. */
    long pushedBytes() {
        return Ses.hasRendezvous(opcode) ? Math.min(length, Integer.toUnsignedLong(rendezvous.eagerLength())) : length;
    }

    /** The token by which a restarted send names its buffer; otherwise 0. */
    int restartToken() {
        return Opcodes.isDeferrable(opcode) || opcode == Ses.MESSAGE_ERROR ? header.targetRestartToken() : 0;
    }

    /** Copies the payload to its place in a message that starts here. */
    void placeIn(MemoryRegion region, long start) {
        packet().copy(payloadAt, payloadBytes, region, start + offset);
    }
}
