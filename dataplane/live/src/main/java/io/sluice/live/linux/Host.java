package io.sluice.live.linux;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Facts and settings of this process and its threads. */
public final class Host {
    private static final int PR_SET_TIMERSLACK = 29;
    private static final int TIMER_SLACK_NS = 1_000;

    private Host() {}

    public static int userId() {
        return Libc.GETEUID.call(0, 0, 0);
    }

    /** Has this thread's sleeps end on time. By default Linux lets them run 50 microseconds over. */
    public static void sharpenTimers() {
        Libc.PRCTL.call(PR_SET_TIMERSLACK, TIMER_SLACK_NS, 0);
    }

    /** What went wrong with a file, without its name. */
    public static String reason(IOException e) {
        return switch (e) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException _ -> "it exists already";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> String.valueOf(e.getMessage());
        };
    }
}
