package io.sluice.fabric.job;

/**
 * How a job moves data between two hosts.
 *
 * @param queuePairs for each peer; every transfer is split evenly over them
 * @param chunkBytes the largest transfer; longer ones are cut up, and a collective passes each on as it comes. 0 for no limit.
 * @param clearToSend how many transfers a receiver lets be on their way to it; 0 if senders need no leave
 */
public record Delivery(int queuePairs, long chunkBytes, int clearToSend) {
    public static final Delivery PLAIN = new Delivery(1, 0, 0);

    /** Into how many chunks these bytes are cut. */
    long chunks(long bytes) {
        return chunkBytes == 0 ? 1 : Math.max(1, Math.ceilDiv(bytes, chunkBytes));
    }

    /** About what this many chunks, between this many pairs of hosts, come to. */
    Job.Extent extent(double chunks, double pairs) {
        int control = clearToSend == 0 ? 0 : 1;
        int join = queuePairs > 1 ? 1 : 0;
        return new Job.Extent(chunks * (queuePairs + join + control), pairs * (queuePairs + control));
    }

    /** The same for pairs that each post these bytes at once. */
    Job.Extent burst(double pairs, long bytes) {
        Job.Extent whole = extent(pairs * (double) chunks(bytes), pairs);
        double posted = clearToSend == 0 ? pairs * queuePairs * (double) (chunks(bytes) - 1) : 0;
        return new Job.Extent(whole.steps(), whole.connections(), posted, pairs * (double) bytes);
    }

    /** One of several parts that differ by at most a byte. */
    static long share(long bytes, long parts, long index) {
        return bytes / parts + (index < bytes % parts ? 1 : 0);
    }
}
