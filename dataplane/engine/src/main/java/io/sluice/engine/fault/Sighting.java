package io.sluice.engine.fault;

import io.sluice.codec.field.Dissection;
import io.sluice.codec.filter.Filter;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Psn;
import io.sluice.codec.roce.cm.Mad;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsAck;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.codec.uet.PdsRudi;
import io.sluice.congestion.random.SeededRandom;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.Headers;

/** What the rules know of the frame at hand, in terms that RoCE and UET share. It is read once for all of them. */
final class Sighting {
    /** The queue of a packet that has none: RUDI. */
    static final int NO_QUEUE = -1;

    enum Role {
        /** Without a PSN that a switch can follow: CM, CNPs, UUD, control packets, TSS and all that is not RDMA. */
        OTHER,
        REQUEST,
        RESPONSE
    }

    Role role = Role.OTHER;
    long source;
    long destination;
    int queue;
    int psn;
    boolean isUet;

    /** Whether it says what its flow's first PSN is, as UET's SYN does. */
    boolean opens;

    int firstPsn;

    private final PdsRequest request = new PdsRequest();
    private final PdsAck ack = new PdsAck();
    private final PdsRudi rudi = new PdsRudi();
    private final Dissection dissection = new Dissection();
    private boolean dissected;

    void read(Frame frame) {
        dissected = false;
        role = Role.OTHER;
        queue = NO_QUEUE;
        opens = false;
        isUet = frame.layout().has(Transport.UET);
        boolean isIp = frame.layout().isIp();
        source = isIp ? SeededRandom.mix(Fields.sourceHigh(frame)) ^ Fields.sourceLow(frame) : Fields.sourceMac(frame);
        destination = isIp
                ? SeededRandom.mix(Fields.destinationHigh(frame)) ^ Fields.destinationLow(frame)
                : Fields.destinationMac(frame);
        if (isUet) {
            readUet(frame, frame.layout().rdmaOffset());
        } else if (Fields.isRoce(frame) && Fields.destinationQp(frame) != Mad.QP) {
            int opcode = Fields.opcode(frame);
            Role its = Opcode.isRequest(opcode) ? Role.REQUEST : Opcode.isResponse(opcode) ? Role.RESPONSE : Role.OTHER;
            set(its, Fields.destinationQp(frame), Fields.psn(frame));
        }
    }

    /** A rule has changed the frame. */
    void changed() {
        dissected = false;
    }

    boolean passes(Filter filter, Frame frame) {
        if (!dissected) {
            dissection.dissect(frame.buffer(), frame.offset(), Headers.length(frame), frame.wireLength());
            dissected = true;
        }
        return filter.matches(dissection);
    }

    /** With the two addresses, this tells one flow from another. */
    long queueKey() {
        return (long) queue << 2 | (isUet ? 2 : 0) | (role == Role.RESPONSE ? 1 : 0);
    }

    /** One number for its flow; for a frame of no QP or PDC, for its pair of hosts. */
    long flowHash() {
        return SeededRandom.mix(SeededRandom.mix(source) + destination) + queueKey();
    }

    /** How far its PSN lies past another of its flow. */
    int distanceFrom(int otherPsn) {
        return isUet ? psn - otherPsn : Psn.distance(otherPsn, psn);
    }

    private void readUet(Frame frame, int at) {
        int type = Pds.type(frame.buffer(), frame.offset() + at);
        boolean isAck = type == Pds.ACK || type == Pds.ACK_CC || type == Pds.ACK_CCX;
        if (Pds.isRequest(type) && Fields.wrap(request, frame, at)) {
            set(Role.REQUEST, request.sourcePdc(), request.psn());
            opens = request.syn();
            firstPsn = psn - request.startPsnOffset();
        } else if (isAck && Fields.wrap(ack, frame, at)) {
            set(Role.RESPONSE, ack.sourcePdc(), ack.cumulativePsn() + ack.ackPsnOffset());
        } else if ((type == Pds.RUDI_REQUEST || type == Pds.RUDI_RESPONSE) && Fields.wrap(rudi, frame, at)) {
            set(type == Pds.RUDI_REQUEST ? Role.REQUEST : Role.RESPONSE, NO_QUEUE, rudi.packetId());
        }
    }

    private void set(Role itsRole, int itsQueue, int itsPsn) {
        role = itsRole;
        queue = itsQueue;
        psn = itsPsn;
    }
}
