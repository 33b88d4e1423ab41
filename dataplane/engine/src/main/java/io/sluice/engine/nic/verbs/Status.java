package io.sluice.engine.nic.verbs;

/** How a work request ended, with the names and numbers of libibverbs. */
public enum Status {
    SUCCESS(0),
    LOC_LEN_ERR(1),
    LOC_QP_OP_ERR(2),
    LOC_PROT_ERR(4),
    WR_FLUSH_ERR(5),
    BAD_RESP_ERR(7),
    LOC_ACCESS_ERR(8),
    REM_INV_REQ_ERR(9),
    REM_ACCESS_ERR(10),
    REM_OP_ERR(11),
    RETRY_EXC_ERR(12),
    RNR_RETRY_EXC_ERR(13),
    GENERAL_ERR(21);

    private final int number;

    Status(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }

    /** As people quote it: {@code 12 (IBV_WC_RETRY_EXC_ERR)}. */
    public String describe() {
        return number + " (IBV_WC_" + name() + ")";
    }
}
