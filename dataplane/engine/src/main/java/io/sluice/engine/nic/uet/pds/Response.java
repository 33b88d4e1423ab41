package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.uet.ReturnCode;
import io.sluice.codec.uet.Ses;
import io.sluice.codec.uet.SesDataResponse;
import io.sluice.codec.uet.SesResponseHeader;
import io.sluice.engine.nic.verbs.MemoryRegion;
import org.jspecify.annotations.Nullable;

/** The SES's answer to one packet, as a target fills it in or as an initiator has read it. */
public final class Response {
    /** The most data that rides in an ACK of ours. */
    public static final int MOST_ACK_DATA = 16;

    int opcode;
    int messageId;

    /** To be told when every packet up to this one has been processed. */
    @Nullable
    Reassembly ended;

    private int list;
    private int returnCode;
    private int jobId;
    private int modifiedLength;
    private int messageOffset;
    private int dataBytes;
    private long dataLow;
    private long dataHigh;
    private @Nullable MemoryRegion region;

    /** Starts as the default response, which says that all went well and need not be kept. */
    public Response reset(int message, int job, int length) {
        opcode = SesResponseHeader.DEFAULT_RESPONSE;
        list = SesResponseHeader.LIST_EXPECTED;
        returnCode = ReturnCode.OK;
        messageId = message;
        jobId = job;
        modifiedLength = length;
        messageOffset = 0;
        dataBytes = 0;
        region = null;
        ended = null;
        return this;
    }

    /** An error. Where data was due, the response keeps its form. */
    public void refuse(int code) {
        opcode = hasData() ? opcode : SesResponseHeader.RESPONSE;
        returnCode = code;
        modifiedLength = 0;
        dataBytes = 0;
    }

    /** The message was noted, and none of it was kept. */
    public void overflow() {
        refuse(ReturnCode.OK);
        list = SesResponseHeader.LIST_OVERFLOW;
    }

    /** Carries up to {@link #MOST_ACK_DATA} bytes, given as a little-endian number. */
    public void data(long low, long high, int bytes) {
        opcode = SesResponseHeader.RESPONSE_WITH_DATA;
        dataLow = low;
        dataHigh = high;
        dataBytes = bytes;
    }

    /** Carries one packet of a read, which is fetched when it is sent. */
    public void data(MemoryRegion from, long offset, int bytes, long offsetInMessage) {
        data(offset, 0, bytes);
        region = from;
        messageOffset = (int) offsetInMessage;
    }

    /** The packet is the last of this message. */
    public void ends(Reassembly message) {
        ended = message;
    }

    public int returnCode() {
        return returnCode;
    }

    public boolean isOverflow() {
        return list == SesResponseHeader.LIST_OVERFLOW;
    }

    public boolean hasData() {
        return opcode == SesResponseHeader.RESPONSE_WITH_DATA;
    }

    public int dataBytes() {
        return dataBytes;
    }

    public long messageOffset() {
        return Integer.toUnsignedLong(messageOffset);
    }

    public void copyFrom(Response other) {
        reset(other.messageId, other.jobId, other.modifiedLength);
        opcode = other.opcode;
        list = other.list;
        returnCode = other.returnCode;
        messageOffset = other.messageOffset;
        dataBytes = other.dataBytes;
        dataLow = other.dataLow;
        dataHigh = other.dataHigh;
        region = other.region;
    }

    /** Begins the frame and writes this into it; false if there is no memory for it. */
    public boolean writeTo(Wire wire, Views views) {
        if (region != null && !region.isRegistered()) {
            refuse(ReturnCode.BAD_MKEY);
        }
        if (!wire.begin(hasData() ? Ses.DATA_RESPONSE : Ses.RESPONSE, 0, dataBytes)) {
            return false;
        }
        if (!hasData()) {
            common(wire.ses(views.response)).messageId(messageId).modifiedLength(modifiedLength);
            return true;
        }
        common(wire.ses(views.dataResponse))
                .messageId(messageId)
                .readRequestMessageId(messageId)
                .payloadLength(dataBytes)
                .modifiedLength(modifiedLength)
                .messageOffset(messageOffset);
        if (region == null) {
            wire.payload(dataLow, dataHigh);
        } else {
            wire.payload(region, dataLow);
        }
        return true;
    }

    /** Whether it carries state, so that the target must keep it until it is cleared. */
    boolean isGuaranteed() {
        return opcode == SesResponseHeader.RESPONSE || hasData();
    }

    /** Says only that the packet has arrived. */
    Response pending() {
        reset(0, 0, 0).opcode = SesResponseHeader.NO_RESPONSE;
        return this;
    }

    /** Reads a packet's response; one with no SES header has the default one. False if it is malformed. */
    boolean readFrom(Packet packet, Views views) {
        reset(0, 0, 0);
        if (packet.nextHeader == Ses.RESPONSE && packet.ses(views.response, 0)) {
            readCommon(views.response);
            return !hasData();
        }
        SesDataResponse header = views.dataResponse;
        if (packet.nextHeader == Ses.DATA_RESPONSE && packet.ses(header, 0)) {
            readCommon(header);
            opcode = SesResponseHeader.RESPONSE_WITH_DATA;
            messageId = header.readRequestMessageId();
            messageOffset = header.messageOffset();
            dataBytes = header.payloadLength();
            return dataBytes == packet.sesBytes() - SesDataResponse.LENGTH;
        }
        return packet.nextHeader == Ses.NONE;
    }

    private <H extends SesResponseHeader<H>> H common(H header) {
        return header.list(list).opcode(opcode).returnCode(returnCode).jobId(jobId);
    }

    private void readCommon(SesResponseHeader<?> header) {
        opcode = header.opcode();
        list = header.list();
        returnCode = header.returnCode();
    }
}
