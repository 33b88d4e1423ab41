package io.sluice.engine.config;

import org.jspecify.annotations.Nullable;

/**
 * Rewrites the class of arriving frames, for tools that send RDMA as DSCP 0 without ECN. The ICRC stays valid.
 *
 * @param dscp null to leave it
 * @param ecnCapable whether to turn Not-ECT into ECT(0)
 * @param pcp for frames that have a tag; null to leave it
 */
public record Remark(
        Match match,
        @Nullable Integer dscp,
        boolean ecnCapable,
        @Nullable Integer pcp) {
    /** The frames that a remark applies to. CNPs match nothing: they must keep their own class. */
    public enum Match {
        ROCE,
        UET,
        ALL
    }
}
