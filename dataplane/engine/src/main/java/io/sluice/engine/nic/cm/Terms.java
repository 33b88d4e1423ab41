package io.sluice.engine.nic.cm;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.roce.cm.CmIpAddressing;
import io.sluice.codec.roce.cm.CmPath;
import io.sluice.codec.roce.cm.CmRep;
import io.sluice.codec.roce.cm.CmReq;
import io.sluice.codec.roce.cm.Mad;
import io.sluice.engine.nic.verbs.Peer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Writes an {@link Offer} as a REQ or a REP, and works out from the two what each end has agreed to. */
final class Terms {
    /** Of rdma_cm's TCP port space; the port is added to it. */
    static final long SERVICE_ID = 0x0106_0000L;

    private static final int APPLICATION_DATA_OFFSET = CmReq.PRIVATE_DATA_OFFSET + CmIpAddressing.LENGTH;
    private static final int RELIABLE_CONNECTION = 0;
    private static final int PERMISSIVE_LID = 0xFFFF;
    private static final int HOP_LIMIT = 64;

    /** About a second. Linux repeats its messages at the interval that the client names. */
    private static final int RESPONSE_TIMEOUT = 18;

    private static final int CM_RETRIES = 15;

    /** 0.64 ms. Linux leaves it at 655 ms, but a peer only ever sees it in an RNR NAK. */
    private static final int RNR_TIMER = 12;

    private Terms() {}

    static Message request(IpAddress own, int ownPort, IpAddress server, int port, int id, long guid, Offer offer) {
        Message message = Message.of(server, Mad.CM_REQ, Integer.toUnsignedLong(id));
        message.body(new CmReq())
                .localCommunicationId(id)
                .serviceId(SERVICE_ID + port)
                .localCaGuid(guid)
                .localQp(offer.queuePair())
                .responderResources(offer.responderResources())
                .initiatorDepth(offer.initiatorDepth())
                .remoteResponseTimeout(RESPONSE_TIMEOUT)
                .transportService(RELIABLE_CONNECTION)
                .startingPsn(offer.receivePsn())
                .localResponseTimeout(RESPONSE_TIMEOUT)
                .retryCount(offer.retries())
                .pathMtu(Integer.numberOfTrailingZeros(offer.mtu()) - 7)
                .rnrRetryCount(offer.rnrRetries())
                .maxCmRetries(CM_RETRIES);
        path(message)
                .localLid(PERMISSIVE_LID)
                .remoteLid(PERMISSIVE_LID)
                .localGid(own.high(), own.low())
                .remoteGid(server.high(), server.low())
                .flowLabel((31 * ownPort + port) & 0xF_FFFF)
                .trafficClass(offer.trafficClass())
                .hopLimit(HOP_LIMIT)
                .localAckTimeout(offer.timeout());
        // Unlike a GID, an IPv4 address has only zeros before it here.
        long mask = own.isIpv4() ? 0xFFFF_FFFFL : -1;
        message.at(new CmIpAddressing(), CmReq.PRIVATE_DATA_OFFSET)
                .ipVersion(own.isIpv4() ? 4 : 6)
                .sourcePort(ownPort)
                .source(own.high(), own.low() & mask)
                .destination(server.high(), server.low() & mask);
        return withData(message, APPLICATION_DATA_OFFSET, offer);
    }

    static Message reply(Message request, int id, long guid, Offer offer) {
        CmReq asked = request.body(new CmReq());
        Message message = request.answer(Mad.CM_REP);
        message.body(new CmRep())
                .localCommunicationId(id)
                .localQp(offer.queuePair())
                .startingPsn(offer.receivePsn())
                .responderResources(Math.min(offer.responderResources(), asked.initiatorDepth()))
                .initiatorDepth(Math.min(offer.initiatorDepth(), asked.responderResources()))
                .rnrRetryCount(offer.rnrRetries())
                .localCaGuid(guid);
        return withData(message, CmRep.PRIVATE_DATA_OFFSET, offer);
    }

    /** The server, as the client sees it. A starting PSN is the one that its message's sender expects to receive. */
    static Peer server(Message request, Message reply) {
        CmRep rep = reply.body(new CmRep());
        return common(request, reply.peer(), rep.localQp())
                .withSendPsn(rep.startingPsn())
                .withReceivePsn(request.body(new CmReq()).startingPsn())
                .withRnrRetries(rep.rnrRetryCount())
                .withInitiatorDepth(rep.responderResources())
                .withResponderResources(rep.initiatorDepth());
    }

    /** The client, as the server sees it. */
    static Peer client(Message request, Message reply) {
        CmReq req = request.body(new CmReq());
        CmRep rep = reply.body(new CmRep());
        return common(request, request.peer(), req.localQp())
                .withSendPsn(req.startingPsn())
                .withReceivePsn(rep.startingPsn())
                .withRnrRetries(req.rnrRetryCount())
                .withInitiatorDepth(rep.initiatorDepth())
                .withResponderResources(rep.responderResources());
    }

    /** The request's path MTU; 0 if it names none. */
    static int mtu(Message request) {
        int code = request.body(new CmReq()).pathMtu();
        return code >= 1 && code <= 5 ? 128 << code : 0;
    }

    static boolean isReliableConnection(Message request) {
        return request.body(new CmReq()).transportService() == RELIABLE_CONNECTION;
    }

    static int trafficClass(Message request) {
        return path(request).trafficClass();
    }

    /** What the application put in a REQ or a REP, and the zeros after it. */
    static DirectBuffer privateData(Message message) {
        return message.tail(
                message.mad().attribute() == Mad.CM_REQ ? APPLICATION_DATA_OFFSET : CmRep.PRIVATE_DATA_OFFSET);
    }

    private static Peer common(Message request, IpAddress address, int queuePair) {
        return Peer.of(address, queuePair)
                .withMtu(mtu(request))
                .withTimeout(path(request).localAckTimeout())
                .withRetries(request.body(new CmReq()).retryCount())
                .withRnrTimer(RNR_TIMER);
    }

    private static CmPath path(Message request) {
        return request.at(new CmPath(), CmReq.PRIMARY_PATH_OFFSET);
    }

    private static Message withData(Message message, int offset, Offer offer) {
        UnsafeBuffer room = message.tail(offset);
        int length = offer.privateData().capacity();
        if (length > room.capacity()) {
            throw new IllegalArgumentException(
                    length + " bytes of private data do not fit; the most is " + room.capacity());
        }
        room.putBytes(0, offer.privateData(), 0, length);
        return message;
    }
}
