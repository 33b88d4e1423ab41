package io.sluice.fabric.workload;

/**
 * One collective operation at one size, in the terms of nccl-tests.
 *
 * @param operation such as {@code all_reduce}
 * @param algorithm such as {@code ring}
 * @param timePs until the last rank had its result; the mean, if it was repeated
 * @param busFactor what turns the algorithm's bandwidth into the bus's
 */
public record CollectiveResult(
        String job, String operation, String algorithm, int ranks, long bytes, long timePs, double busFactor) {
    public CollectiveResult withTimePs(long measuredPs) {
        return new CollectiveResult(job, operation, algorithm, ranks, bytes, measuredPs, busFactor);
    }
}
