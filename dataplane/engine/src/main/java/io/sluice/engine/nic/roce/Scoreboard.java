package io.sluice.engine.nic.roce;

import java.util.Arrays;

/**
 * Selective repeat's knowledge of what is lost. A request is lost when the responder holds one that was sent after it, and
 * a response when a later one has come. The same goes for what was sent again, by when it was.
 */
final class Scoreboard {
    static final long NONE = -1;

    private final SendQueue queue;
    private final ReorderBuffer responses;

    // For each sequence number, at its low bits. What an earlier lap left is too small to matter, so nothing is
    // cleared.
    /** The sequence number itself, if the responder holds that request. */
    private final long[] held;

    /** The first that was unsent when it was last sent again. */
    private final long[] resentBefore;

    /** Requests below this are held or lost. */
    private long frontier;

    private long requestCursor;
    private long responseCursor;

    Scoreboard(int span, SendQueue queue, ReorderBuffer responses) {
        this.queue = queue;
        this.responses = responses;
        held = new long[span];
        resentBefore = new long[span];
    }

    /** The responder holds the request that takes these sequence numbers. */
    void onHeld(long from, long end) {
        for (long sequence = from; sequence < end; sequence++) {
            held[slot(sequence)] = sequence;
        }
        frontier = Math.max(frontier, from + 1);
    }

    /** After a timeout or a refusal: all that is not known to have arrived is lost, and so is the expected one. */
    void loseAll(long expected, long unsent) {
        Arrays.fill(resentBefore, 0);
        held[slot(expected)] = 0;
        frontier = unsent;
        requestCursor = 0;
        responseCursor = 0;
    }

    /** The first sequence number to send or ask for again, or {@link #NONE}. */
    long nextLost(long oldest, long answered) {
        boolean lostAgain = oldest < answered && isResponseLost(oldest, answered);
        for (responseCursor = lostAgain ? oldest : Math.max(responseCursor, oldest);
                responseCursor < answered;
                responseCursor++) {
            if (isResponseLost(responseCursor, answered)) {
                return responseCursor;
            }
        }
        lostAgain = answered < frontier && isRequestLost(answered);
        for (requestCursor = lostAgain ? answered : Math.max(requestCursor, answered);
                requestCursor < frontier;
                requestCursor++) {
            if (isRequestLost(requestCursor)) {
                return requestCursor;
            }
        }
        return NONE;
    }

    /** Where a READ that starts again here can stop: at the first response that has come, or else at the limit. */
    long endOfGap(long from, long limit) {
        long end = from + 1;
        while (end < limit && !responses.has(end)) {
            end++;
        }
        return end;
    }

    void onResent(long from, long end, long unsent) {
        for (long sequence = from; sequence < end; sequence++) {
            resentBefore[slot(sequence)] = unsent;
        }
    }

    private boolean isResponseLost(long sequence, long answered) {
        return resentBefore[slot(sequence)] < answered && !responses.has(sequence) && queue.find(sequence).fetches;
    }

    private boolean isRequestLost(long sequence) {
        return resentBefore[slot(sequence)] < frontier && held[slot(sequence)] != sequence && !responses.has(sequence);
    }

    private int slot(long sequence) {
        return (int) sequence & (held.length - 1);
    }
}
