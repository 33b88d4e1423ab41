package io.sluice.tools.nic.conform.script;

/** The endpoint broke a rule. This ends the case. */
public final class Breach extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Rule rule;
    private final int frame;

    Breach(Rule rule, int frame, String detail) {
        super(detail);
        this.rule = rule;
        this.frame = frame;
    }

    /** The problem continues a sentence that starts with the frame. */
    Breach(Rule rule, Seen frame, String problem) {
        this(rule, frame.number(), frame + " " + problem);
    }

    public Rule rule() {
        return rule;
    }

    /** The frame that broke the rule or was left unanswered, counted from 1 in the case's transcript. */
    public int frame() {
        return frame;
    }

    public String detail() {
        return String.valueOf(getMessage());
    }
}
