package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.ip.IpAddress;
import io.sluice.congestion.random.SeededRandom;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;

/** The addresses of this NIC and of a peer, each in two halves as in {@link IpAddress}. */
public final class Ends {
    private long localHigh;
    private long localLow;
    private long high;
    private long low;

    /** The high half of the peer's address. */
    public long high() {
        return high;
    }

    public long low() {
        return low;
    }

    public void set(IpAddress local, long peerHigh, long peerLow) {
        localHigh = local.high();
        localLow = local.low();
        high = peerHigh;
        low = peerLow;
    }

    public void copyFrom(Ends other) {
        localHigh = other.localHigh;
        localLow = other.localLow;
        high = other.high;
        low = other.low;
    }

    public boolean hasPeerOf(Ends other) {
        return low == other.low && high == other.high;
    }

    void readFrom(Frame frame) {
        localHigh = Fields.destinationHigh(frame);
        localLow = Fields.destinationLow(frame);
        high = Fields.sourceHigh(frame);
        low = Fields.sourceLow(frame);
    }

    /** Sixteen bits that tell the NIC's own addresses apart, for a table's key. */
    int localDigest() {
        return (int) SeededRandom.mix(localHigh ^ localLow) & 0xFFFF;
    }

    Envelope address(Envelope envelope) {
        return IpAddress.isIpv4(high, low)
                ? envelope.ipv4((int) localLow, (int) low)
                : envelope.ipv6(localHigh, localLow, high, low);
    }
}
