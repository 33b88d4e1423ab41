package io.sluice.engine.nic.uet.pds;

import org.jspecify.annotations.Nullable;

/** The SES, as the PDS sees it. It is given each request once, but for RUDI's. */
public interface Semantics {
    /** What became of a request. */
    enum Verdict {
        /** It has been acted on or refused, as the response says. */
        DONE,
        /** It must wait until all before it are done. */
        LATER,
        NO_BUFFER,
        NO_ROOM
    }

    /**
     * Acts on a request.
     *
     * @param pdc null for RUDI and UUD
     * @param inOrder whether every earlier packet of the PDC is done
     */
    Verdict onRequest(Packet packet, @Nullable Pdc pdc, boolean inOrder, Response response);

    /** Fills in the default response to a request, without acting on it. */
    void describe(Packet packet, Response response);
}
