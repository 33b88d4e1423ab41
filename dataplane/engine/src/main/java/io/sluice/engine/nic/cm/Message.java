package io.sluice.engine.nic.cm;

import io.sluice.codec.Header;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.roce.cm.CmConfirmation;
import io.sluice.codec.roce.cm.CmRej;
import io.sluice.codec.roce.cm.Mad;
import org.agrona.concurrent.UnsafeBuffer;

/** One CM datagram, with the address that it came from or goes to. */
record Message(IpAddress peer, UnsafeBuffer bytes) {
    /** A message of zeros. */
    static Message of(IpAddress peer, int attribute, long transaction) {
        Message message = new Message(peer, new UnsafeBuffer(new byte[Mad.DATAGRAM_LENGTH]));
        message.mad()
                .baseVersion(Mad.BASE_VERSION)
                .managementClass(Mad.CLASS_CM)
                .classVersion(Mad.CM_CLASS_VERSION)
                .method(Mad.METHOD_SEND)
                .transactionId(transaction)
                .attribute(attribute);
        return message;
    }

    /** An RTU, a DREP, or the start of any message but a REQ. */
    static Message of(IpAddress peer, int attribute, long transaction, int localId, int remoteId) {
        Message message = of(peer, attribute, transaction);
        message.ids().localCommunicationId(localId).remoteCommunicationId(remoteId);
        return message;
    }

    /** A message from the same peer, in the same transaction, with the IDs changed over. */
    Message answer(int attribute) {
        int ownId = mad().attribute() == Mad.CM_REQ ? 0 : ids().remoteCommunicationId();
        return of(peer, attribute, mad().transactionId(), ownId, ids().localCommunicationId());
    }

    /** The REJ of this REQ or REP. */
    Message rejection(int reason) {
        Message rejection = answer(Mad.CM_REJ);
        rejection
                .body(new CmRej())
                .message(mad().attribute() == Mad.CM_REQ ? 0 : 1)
                .reason(reason);
        return rejection;
    }

    boolean isCm() {
        Mad mad = mad();
        return mad.baseVersion() == Mad.BASE_VERSION
                && mad.managementClass() == Mad.CLASS_CM
                && mad.classVersion() == Mad.CM_CLASS_VERSION
                && mad.method() == Mad.METHOD_SEND;
    }

    Mad mad() {
        return view(new Mad(), 0);
    }

    /** Every message starts with its sender's communication ID, and all but a REQ go on with the receiver's. */
    CmConfirmation ids() {
        return body(new CmConfirmation());
    }

    <H extends Header> H body(H view) {
        return at(view, 0);
    }

    /** A view of a part of the body. */
    <H extends Header> H at(H view, int offset) {
        return view(view, Mad.LENGTH + offset);
    }

    /** The rest of the body from this offset on. */
    UnsafeBuffer tail(int offset) {
        return new UnsafeBuffer(bytes, Mad.LENGTH + offset, Mad.DATAGRAM_LENGTH - Mad.LENGTH - offset);
    }

    private <H extends Header> H view(H view, int offset) {
        view.wrap(bytes, offset, Mad.DATAGRAM_LENGTH);
        return view;
    }
}
