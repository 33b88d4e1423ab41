package io.sluice.congestion.nscc;

import io.sluice.congestion.time.Picos;

/** The mean of the last period's samples, without keeping them: the period before counts for as much as still fits. */
final class RecentMean {
    private long startPs;
    private double sum;
    private int count;
    private double earlierSum;
    private int earlierCount;

    /** Takes a sample, and returns the mean. */
    double add(long nowPs, long sample, long periodPs) {
        if (count == 0 || !Picos.isPending(startPs + periodPs, nowPs)) {
            boolean adjacent = count > 0 && Picos.isPending(startPs + 2 * periodPs, nowPs);
            earlierSum = adjacent ? sum : 0;
            earlierCount = adjacent ? count : 0;
            startPs = adjacent ? startPs + periodPs : nowPs;
            sum = 0;
            count = 0;
        }
        sum += (double) sample;
        count++;
        double share = 1 - (double) (nowPs - startPs) / (double) periodPs;
        return (sum + share * earlierSum) / (count + share * earlierCount);
    }
}
