package io.sluice.codec.roce;

/** The headers that may follow a BTH, in their order on the wire. */
public enum Extension {
    RDETH(Rdeth.LENGTH),
    DETH(Deth.LENGTH),
    XRC_ETH(XrcEth.LENGTH),
    FETH(Feth.LENGTH),
    RETH(Reth.LENGTH),
    ATOMIC_ETH(AtomicEth.LENGTH),
    AETH(Aeth.LENGTH),
    ATOMIC_ACK_ETH(AtomicAckEth.LENGTH),
    IMM_DT(ImmDt.LENGTH),
    IETH(Ieth.LENGTH);

    private final int length;

    Extension(int length) {
        this.length = length;
    }

    public int length() {
        return length;
    }
}
