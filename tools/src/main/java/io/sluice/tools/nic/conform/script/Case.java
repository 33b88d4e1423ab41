package io.sluice.tools.nic.conform.script;

import io.sluice.codec.roce.Psn;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One conversation with an endpoint.
 *
 * @param beforeWrap how many PSNs before the wrap it starts, or 0 for anywhere. They are the endpoint's own PSNs if it
 *     needs rping, and otherwise the tester's.
 * @param retries the retry count that the endpoint is given
 * @param awaitsTimeout whether the endpoint is given a short ACK timeout
 * @param isFatal whether the connection is of no use afterwards
 */
public record Case(
        String name,
        String summary,
        Set<Ability> needs,
        int beforeWrap,
        int retries,
        boolean awaitsTimeout,
        boolean isFatal,
        Consumer<Tester> script) {
    /** The name of the one case that needs RoCEv2. */
    public static final String OF_CNPS = "ce-cnp";

    private static final int MOST_RETRIES = 7;

    /** In the order in which they run, which uses up the fewest connections. */
    public static List<Case> all() {
        return Stream.of(ResponderCases.all(), RefusalCases.all(), RequesterCases.all())
                .flatMap(List::stream)
                .toList();
    }

    static Case of(String name, String summary, Consumer<Tester> script, Ability first, Ability... more) {
        return new Case(name, summary, EnumSet.of(first, more), 0, MOST_RETRIES, false, false, script);
    }

    /** The code of the ACK timeout that the endpoint is given. */
    public int timeout(Timing timing) {
        return awaitsTimeout ? timing.shortTimeout() : timing.longTimeout();
    }

    public boolean needsRping() {
        return needs.contains(Ability.RPING);
    }

    /** Whether it cannot take over the connection of the case before it. */
    public boolean needsFreshConnection() {
        return beforeWrap > 0 || needsRping();
    }

    /** The first PSN that suits it, given one that would do for any other case. */
    public int firstPsn(int any) {
        return beforeWrap > 0 ? Psn.add(0, -beforeWrap) : any & Psn.MASK;
    }

    Case wrapping(int psns) {
        return new Case(name, summary, needs, psns, retries, awaitsTimeout, isFatal, script);
    }

    Case timed() {
        return timed(retries);
    }

    Case timed(int retryCount) {
        return new Case(name, summary, needs, beforeWrap, retryCount, true, isFatal, script);
    }

    Case fatal() {
        return new Case(name, summary, needs, beforeWrap, retries, awaitsTimeout, true, script);
    }
}
