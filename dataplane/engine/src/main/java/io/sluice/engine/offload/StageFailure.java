package io.sluice.engine.offload;

import java.util.stream.Stream;

/** A user's {@link Stage} has thrown. The engine that ran it must not be used again, except to stop it. */
public final class StageFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    StageFailure(Stage stage, Throwable cause) {
        super("the offload stage " + stage.getClass().getName() + " threw " + cause + where(stage, cause), cause);
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // A node prints its fault so, and this one is for the user.
    public String toString() {
        return String.valueOf(getMessage());
    }

    private static String where(Stage stage, Throwable cause) {
        return Stream.of(cause.getStackTrace())
                .filter(call -> call.getClassName().equals(stage.getClass().getName()))
                .findFirst()
                .map(call -> ", at " + call.getFileName() + ":" + call.getLineNumber())
                .orElse("");
    }
}
