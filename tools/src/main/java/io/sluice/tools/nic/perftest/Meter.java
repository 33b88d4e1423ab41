package io.sluice.tools.nic.perftest;

import io.sluice.congestion.time.Picos;
import java.util.Arrays;

/** Times the messages of one size. Its clock can be stopped and started again, and what happens between is not counted. */
final class Meter {
    private final boolean keepsSamples;
    private final long[] postedPs;
    private final long[] finishedPs;
    private long[] samplesPs = new long[16];
    private int samples;
    private long posts;
    private long timed;
    private long untimed;
    private long elapsedPs;
    private boolean running;
    private long startPs;
    private long lastPostPs;
    private long lastMessagePs;

    /**
     * Makes one that is stopped.
     *
     * @param keepsSamples whether to keep the time from each post to the end of its message
     * @param peakMessages how many messages there will be, if the peak is wanted; otherwise 0
     */
    Meter(boolean keepsSamples, int peakMessages) {
        this.keepsSamples = keepsSamples;
        postedPs = new long[peakMessages];
        finishedPs = new long[peakMessages];
    }

    void start(long nowPs) {
        running = true;
        startPs = nowPs;
        lastMessagePs = nowPs;
    }

    void stop(long nowPs) {
        elapsedPs += running ? nowPs - startPs : 0;
        running = false;
    }

    void stopAtLastMessage() {
        stop(lastMessagePs);
    }

    void onPosted(long nowPs) {
        lastPostPs = nowPs;
        if (posts < postedPs.length) {
            postedPs[(int) posts++] = nowPs;
        }
    }

    void onFinished(long nowPs) {
        if (!running) {
            return;
        }
        if (timed < finishedPs.length) {
            finishedPs[(int) timed] = nowPs;
        }
        if (keepsSamples) {
            samplesPs = samples < samplesPs.length ? samplesPs : Arrays.copyOf(samplesPs, 2 * samples);
            samplesPs[samples++] = nowPs - lastPostPs;
        }
        timed++;
        lastMessagePs = nowPs;
    }

    /** The message whose arrival started the clock. */
    void onUntimed() {
        untimed += running ? 1 : 0;
    }

    long messages() {
        return timed + untimed;
    }

    /** Messages a second; 0 if no time has passed. */
    double rate() {
        return elapsedPs == 0 ? 0 : (double) timed * Picos.SECOND / elapsedPs;
    }

    Bandwidth bandwidth(int size) {
        double gapPs = timed == finishedPs.length ? shortestGapPs(postedPs, finishedPs) : 0;
        double peak = gapPs == 0 ? 0 : (double) size * Picos.SECOND / gapPs;
        return new Bandwidth(size, messages(), peak, rate() * size, rate() / 1e6);
    }

    long[] samplesPs() {
        return Arrays.copyOf(samplesPs, samples);
    }

    /**
     * perftest's peak: the least time per message over any run of them, from the first's post to the last's end. Each pass
     * finds the run that beats the best so far by most (Dinkelbach's method), so a few passes replace a search of all pairs.
     */
    static double shortestGapPs(long[] posted, long[] finished) {
        double best = posted.length == 0 ? 0 : (double) (finished[0] - posted[0]);
        for (double before = Double.MAX_VALUE; best < before; ) {
            before = best;
            int first = 0;
            double mostGain = 0;
            for (int last = 0; last < posted.length; last++) {
                first = posted[last] - posted[first] > before * (last - first) ? last : first;
                double spanPs = (double) (finished[last] - posted[first]);
                double gain = before * (last - first + 1) - spanPs;
                if (gain > mostGain) {
                    mostGain = gain;
                    best = spanPs / (last - first + 1);
                }
            }
        }
        return best;
    }
}
