package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.Header;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.Ses;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.uet.Dscps;
import io.sluice.engine.nic.verbs.MemoryRegion;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A frame that has come in, in clear and with a whole PDS header. It is only lent, for the length of a call. */
public final class Packet {
    /** What a packet's nominal size adds to its transport bytes. */
    static final int NOMINAL_EXTRA = 40;

    final Ends ends = new Ends();
    int type;
    int nextHeader;
    int entropy;
    int nominalBytes;
    boolean marked;
    boolean trimmed;
    boolean trimmedAtLastHop;

    /** Set by whoever keeps the frame beyond the call. */
    boolean kept;

    private @Nullable Frame frame;
    private int pdsAt;
    private int sesAt;
    private int end;
    private int storedEnd;

    public Ends ends() {
        return ends;
    }

    /** The type of its PDS header; see {@link Pds}. */
    public int type() {
        return type;
    }

    /** The form of its SES header; see {@link Ses}. */
    public int nextHeader() {
        return nextHeader;
    }

    /** Points a view this far into what follows the PDS header; false if it does not fit. */
    public boolean ses(Header view, int offset) {
        return view.wrap(frame().buffer(), sesAt + offset, storedEnd);
    }

    /** How much follows the PDS header, without the trailer. */
    public int sesBytes() {
        return end - sesAt;
    }

    /** Copies part of what follows the PDS header, unless the frame stores only its headers. */
    public void copy(int offset, int bytes, MemoryRegion into, long at) {
        if (bytes > 0 && storedEnd == end) {
            into.write(at, frame().buffer(), sesAt + offset, bytes);
        }
    }

    /** A little-endian number of up to eight bytes there; 0 if it is not stored. */
    public long number(int offset, int bytes) {
        long value = 0;
        for (int i = bytes - 1; i >= 0 && sesAt + offset + bytes <= storedEnd; i--) {
            value = value << Byte.SIZE | (frame().buffer().getByte(sesAt + offset + i) & 0xFF);
        }
        return value;
    }

    /** Takes what the IP and UDP headers say. */
    void readEnvelope(Frame from, Dscps dscps) {
        int trafficClass = Fields.trafficClass(from);
        int dscp = TrafficClass.dscp(trafficClass);
        frame = from;
        kept = false;
        ends.readFrom(from);
        entropy = Fields.ports(from) >>> Short.SIZE;
        marked = TrafficClass.ecn(trafficClass) == TrafficClass.CE;
        trimmed = dscp == dscps.trimmed() || dscp == dscps.trimmedLastHop();
        trimmedAtLastHop = trimmed && dscp != dscps.trimmed();
        nominalBytes = from.layout().end() - from.layout().transportOffset() + NOMINAL_EXTRA;
    }

    /** Finds the PDS header; false if it is of no known type, or cut short. */
    boolean readPrologue(int trailerBytes) {
        Frame from = frame();
        pdsAt = from.offset() + from.layout().rdmaOffset();
        end = from.offset() + from.layout().end() - (trimmed ? 0 : trailerBytes);
        storedEnd = Math.min(end, from.offset() + from.length());
        type = Pds.type(from.buffer(), pdsAt);
        nextHeader = Pds.nextHeader(from.buffer(), pdsAt);
        sesAt = pdsAt + Pds.length(type);
        return sesAt > pdsAt && sesAt <= storedEnd;
    }

    <H extends Header> H pds(H view) {
        view.wrap(frame().buffer(), pdsAt, storedEnd);
        return view;
    }

    Frame frame() {
        return Objects.requireNonNull(frame);
    }
}
