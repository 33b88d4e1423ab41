package io.sluice.tools.nic.conform.script;

import io.sluice.codec.frame.Envelope;
import java.util.Set;

/**
 * What was agreed for a connection.
 *
 * @param envelope of the tester's frames
 * @param sendPsn the first PSN of the tester's requests
 * @param receivePsn the first PSN of the endpoint's
 */
public record Terms(
        Envelope envelope,
        int ownQp,
        int endpointQp,
        int sendPsn,
        int receivePsn,
        int mtu,
        Region region,
        Set<Ability> abilities) {
    /**
     * The endpoint's memory.
     *
     * @param length 0 if all that is known is that it is long enough for the cases, and under a gigabyte
     */
    public record Region(long address, int key, long length) {
        public static final Region NONE = new Region(0, 0, 0);
    }

    /** The least that a region, a receive buffer or rping's buffer must hold. */
    public static int leastBytes(int mtu) {
        return 4 * mtu;
    }
}
