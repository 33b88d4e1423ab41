package io.sluice.engine.nic.tcp;

/** Why a connection ended early. */
public enum TcpFailure {
    REFUSED("refused the connection"),
    RESET("reset the connection"),
    UNANSWERED("does not answer"),
    SILENT("has stopped answering"),
    ABORTED("was cut off by this end");

    private final String text;

    TcpFailure(String text) {
        this.text = text;
    }

    /** The rest of a sentence that starts with the peer's name. */
    public String text() {
        return text;
    }
}
