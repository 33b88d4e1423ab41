package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.Header;
import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsHeader;
import io.sluice.codec.uet.Ses;
import io.sluice.codec.uet.UetCrc;
import io.sluice.engine.DropReason;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.adapter.Adapter;
import io.sluice.engine.nic.tss.TssEndpoint;
import io.sluice.engine.nic.verbs.MemoryRegion;
import java.util.Objects;
import org.agrona.MutableDirectBuffer;
import org.jspecify.annotations.Nullable;

/** Builds a NIC's UET frames, one at a time. The PDS says where one goes, and then a {@link Message} fills it in. */
public final class Wire {
    private final Adapter adapter;
    private final FrameBuilder builder;
    private final boolean crc;
    private final @Nullable TssEndpoint tss;
    private final int sealBytes;
    private final boolean headersOnly;
    private final UetCrc checksum = new UetCrc();
    private final Envelope envelope = new Envelope();

    private Ends ends = new Ends();
    private int pdsType;
    private @Nullable Frame frame;
    private int payloadAt;
    private int payloadBytes;
    private int nominalBytes;

    Wire(Adapter adapter, @Nullable TssEndpoint tss) {
        this.tss = tss;
        sealBytes = tss == null ? 0 : tss.overheadBytes();
        this.adapter = adapter;
        builder = adapter.builder();
        crc = adapter.config().uet().crc() && tss == null;
        headersOnly = adapter.config().headersOnly();
    }

    /** Makes the frame, with its headers zeroed; false if there is no memory for it. */
    public boolean begin(int nextHeader, int extensionBytes, int bytes) {
        int headerBytes = Pds.length(pdsType) + Ses.length(nextHeader) + extensionBytes;
        int contentBytes = headerBytes + bytes + overheadBytes();
        // Operands and fetched values are few, and matter even where data does not.
        boolean stored = !headersOnly || bytes <= Response.MOST_ACK_DATA;
        nominalBytes = Udp.LENGTH + contentBytes + Packet.NOMINAL_EXTRA;
        Frame made = adapter.make(envelope.length() + (stored ? contentBytes : headerBytes));
        frame = made;
        if (made == null) {
            return false;
        }
        made.wireLength(envelope.length() + contentBytes);
        builder.uet(made.buffer(), made.offset(), envelope, pdsType, nextHeader, extensionBytes + bytes, crc);
        payloadAt = builder.payloadOffset() + extensionBytes;
        payloadBytes = stored ? bytes : 0;
        if (extensionBytes > 0) {
            made.buffer().setMemory(builder.payloadOffset(), extensionBytes, (byte) 0);
        }
        return true;
    }

    public <H extends Header> H ses(H view) {
        return builder.ses(view);
    }

    /** Points a view at the SES extension. */
    public <H extends Header> H extension(H view) {
        view.wrap(buffer(), builder.payloadOffset(), payloadAt);
        return view;
    }

    /** Fills the payload from memory. */
    public void payload(MemoryRegion from, long offset) {
        if (payloadBytes > 0) {
            from.read(offset, buffer(), payloadAt, payloadBytes);
        }
    }

    /** Fills a payload of up to 16 bytes with a little-endian number. */
    public void payload(long low, long high) {
        for (int i = 0; i < payloadBytes; i++) {
            buffer().putByte(payloadAt + i, (byte) ((i < Long.BYTES ? low : high) >>> (Byte.SIZE * (i % Long.BYTES))));
        }
    }

    /** What the CRC or TSS adds to a packet. */
    int overheadBytes() {
        return trailerBytes() + sealBytes;
    }

    /** What follows the payload of a clear packet. */
    int trailerBytes() {
        return crc ? UetCrc.LENGTH : 0;
    }

    boolean isSecure() {
        return tss != null;
    }

    /** Those of the last packet begun. */
    Ends ends() {
        return ends;
    }

    Wire to(Ends between, int trafficClass, int entropy, int type) {
        ends = between;
        ends.address(envelope).trafficClass(trafficClass).sourcePort(entropy);
        pdsType = type;
        frame = null;
        return this;
    }

    boolean hasFrame() {
        return frame != null;
    }

    <H extends PdsHeader<H>> H pds(H view) {
        return builder.pds(view);
    }

    /** The size of the last packet begun, as congestion control counts it. */
    int nominalBytes() {
        return nominalBytes;
    }

    /** The frame, with its trailer; null if there is none. */
    @Nullable
    Frame finish() {
        Frame made = frame;
        if (made != null && made.length() == made.wireLength() && crc) {
            checksum.store(made.buffer(), made.offset(), made.parse().layout());
        } else if (made != null && tss != null && !tss.seal(made.parse())) {
            adapter.drop(made, DropReason.BAD_CHECKSUM);
            return null;
        }
        return made;
    }

    private MutableDirectBuffer buffer() {
        return Objects.requireNonNull(frame).buffer();
    }
}
