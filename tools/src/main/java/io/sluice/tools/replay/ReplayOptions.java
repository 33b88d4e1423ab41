package io.sluice.tools.replay;

import io.sluice.codec.filter.Filter;
import io.sluice.congestion.time.Picos;
import io.sluice.tools.capture.CaptureSource;
import io.sluice.tools.capture.FieldNames;
import io.sluice.tools.capture.LackedFlags;
import io.sluice.tools.rewrite.DirectionCache;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** tcpreplay's flags, and our own for a lossless lab. */
public final class ReplayOptions {
    private static final long MOST_DELAY_MS = Picos.LONGEST / Picos.MILLISECOND;

    /** Times on the engine's clock must be less than 106 days apart. */
    private static final long MOST_SECONDS = 8_000_000;

    /** No gap is then longer than a day. */
    private static final double LEAST_SPEED = 0.0001;

    private static final double MOST_SPEED = 1e12;

    /** Not required here, since a flag that we lack may have taken the only one for its value. */
    @Parameters(paramLabel = "FILE", description = "Captures, sent one after another; - for standard input.")
    List<String> files = new ArrayList<>();

    @Option(
            names = {"-i", "--intf1"},
            paramLabel = "PORT",
            description = "Where to send: an interface or any port SPEC, then perhaps ,rate=RATE.")
    @Nullable
    String port;

    @Option(
            names = {"-w", "--write"},
            paramLabel = "FILE",
            description = "Write a pcap file instead, without waiting; - for standard output.")
    @Nullable
    String outName;

    @Option(
            names = {"-x", "--multiplier"},
            paramLabel = "X",
            description = "Go X times as fast as recorded.")
    @Nullable
    Double multiplier;

    @Option(
            names = {"-p", "--pps"},
            paramLabel = "N",
            description = "Send N frames a second.")
    @Nullable
    Double framesPerSecond;

    @Option(names = "--pps-multi", paramLabel = "N", description = "With -p, send them in bursts of N.")
    @Nullable
    Long burst;

    @Option(
            names = {"-M", "--mbps"},
            paramLabel = "N",
            description = "Send N million bits of frames a second.")
    @Nullable
    Double megabits;

    @Option(
            names = {"-t", "--topspeed"},
            description = "Go as fast as the port can.")
    boolean top;

    @Option(names = "--maxsleep", paramLabel = "MS", description = "Shorten longer gaps to this.")
    long maxGapMs;

    @Option(
            names = {"-l", "--loop"},
            paramLabel = "N",
            description = "Make N passes; 0 for ever.")
    @Nullable
    Long passes;

    @Option(names = "--loopdelay-ms", paramLabel = "MS", description = "Wait between passes.")
    @Nullable
    Long passDelayMs;

    @Option(names = "--unique-ip", description = "Change the IP addresses on each pass.")
    boolean uniqueIp;

    @Option(names = "--unique-ip-loops", paramLabel = "N", description = "Change them only every N passes.")
    @Nullable
    Long passesPerAddress;

    @Option(
            names = {"-L", "--limit"},
            paramLabel = "N",
            description = "Stop after N frames.")
    @Nullable
    Long limit;

    @Option(names = "--duration", paramLabel = "SECONDS", description = "Stop after this long.")
    @Nullable
    Long seconds;

    @Option(
            names = {"-K", "--preload-pcap"},
            description = "Read the captures into memory first.")
    boolean preload;

    @Option(
            names = "--include",
            paramLabel = "LIST",
            description = "Send only these frames of each capture, as in 1-5,9,72-.")
    @Nullable
    String included;

    @Option(names = "--exclude", paramLabel = "LIST", description = "Send all but these.")
    @Nullable
    String excluded;

    @Option(
            names = {"-I", "--intf2"},
            paramLabel = "PORT",
            description = "A second port, with --split, -c or -2.")
    @Nullable
    String secondPort;

    @Option(names = "--split", paramLabel = "FILTER", description = "Send the frames that match on the second port.")
    @Nullable
    String split;

    @Option(
            names = {"-2", "--dualfile"},
            description = "Send two captures at a time, one on each port, merged by time.")
    boolean inPairs;

    @Option(names = "--obey-pfc", description = "Hold a priority back while PFC or PAUSE frames ask for it.")
    boolean obeysPfc;

    @Option(names = "--obey-cnp", description = "Slow the QPs that CNPs name, by DCQCN.")
    boolean obeysCnps;

    @Option(
            names = "--lab",
            paramLabel = "CONFIG",
            description = "Take priorities, DCQCN's parameters and the slowdown from a switch's file.")
    @Nullable
    Path switchFile;

    @Option(names = "--stats", paramLabel = "SECONDS", description = "Print the rates this often; 0 after each pass.")
    @Nullable
    Long statsSeconds;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print only the statistics and errors.")
    boolean quiet;

    /** We keep none anyway. */
    @Option(names = "--no-flow-stats", hidden = true)
    boolean noFlowStats;

    @Option(
            names = {
                "-o",
                "--oneatatime",
                "-T",
                "--timer",
                "-d",
                "--dbug",
                "-v",
                "-A",
                "--decode",
                "--listnics",
                "--pktlen",
                "--loopdelay-ns",
                "--flow-expiry",
                "-P",
                "--pid",
                "--netmap",
                "--nm-delay",
                "--quick-tx",
                "--xdp",
                "--xdp-batch-size",
                "-W",
                "--suppress-warnings",
                "-V",
                "--version",
                "-H",
                "--less-help",
                "-!",
                "--more-help",
                "--save-opts",
                "--load-opts",
                "--no-load-opts"
            },
            arity = "0..1",
            hidden = true,
            paramLabel = LackedFlags.LABEL)
    List<String> lacked = new ArrayList<>();

    /** Throws {@link IllegalArgumentException} for wrong usage, as do the other methods. */
    Plan plan() {
        needs("replay", true, "a capture to send", !files.isEmpty());
        needs("--loopdelay-ms", passDelayMs != null, "-l", passes != null);
        needs("--unique-ip", uniqueIp, "-l", passes != null);
        needs("--unique-ip-loops", passesPerAddress != null, "--unique-ip", uniqueIp);
        long count = whole("-l", passes, 0, Long.MAX_VALUE, 1);
        if (count != 1 && !preload && files.stream().anyMatch(Captures::isPipe)) {
            throw new IllegalArgumentException("a pipe can be read only once; add -K to loop over it");
        }
        needs("-w with -l 0", outName != null && count == 0, "-L", limit != null);
        return new Plan(
                pace(),
                count == 0 ? Plan.ENDLESS : count,
                TimeUnit.MILLISECONDS.toNanos(whole("--loopdelay-ms", passDelayMs, 0, MOST_DELAY_MS, 0)),
                whole("-L", limit, 1, Long.MAX_VALUE, Plan.ENDLESS),
                TimeUnit.SECONDS.toNanos(whole("--duration", seconds, 1, MOST_SECONDS, Plan.ENDLESS)),
                TimeUnit.MILLISECONDS.toNanos(whole("--maxsleep", maxGapMs, 0, Long.MAX_VALUE, 0)),
                whole("--unique-ip-loops", passesPerAddress, 1, Long.MAX_VALUE, uniqueIp ? 1 : Plan.ENDLESS),
                preload);
    }

    LongPredicate numbers() {
        atMostOne("--include and --exclude", included != null, excluded != null);
        if (included != null) {
            return new FrameNumbers("--include", included);
        }
        return excluded == null ? _ -> true : new FrameNumbers("--exclude", excluded).negate();
    }

    /** Without a second port, a cache serves only the edits. */
    Selector.@Nullable Splitter splitter(@Nullable String cacheFile) throws IOException {
        needs("--split", split != null, "-I", secondPort != null);
        needs("-2", inPairs, "-I", secondPort != null);
        needs("-2", inPairs, "an even number of captures", files.size() % 2 == 0);
        needs("-I", secondPort != null, "--split, -c or -2", split != null || inPairs || cacheFile != null);
        atMostOne("--split and -2", split != null, inPairs);
        if (split != null) {
            Filter second = FieldNames.filter("--split", split);
            return frame -> second.matches(frame) ? 1 : 0;
        }
        if (secondPort == null || inPairs || cacheFile == null) {
            return null;
        }
        DirectionCache directions = new DirectionCache(cacheFile);
        return frame -> switch (directions.of(frame.number())) {
            case DirectionCache.FROM_CLIENT -> 0;
            case DirectionCache.FROM_SERVER -> 1;
            default -> -1;
        };
    }

    Destination destination(OutputStream standardOutput) throws IOException {
        atMostOne("-i and -w", port != null, outName != null);
        if (outName != null) {
            boolean live = secondPort != null || obeysPfc || obeysCnps || switchFile != null || statsSeconds != null;
            needs("each of -I, --obey-pfc, --obey-cnp, --lab and --stats", live, "-i", false);
            for (String file : files) {
                if (CaptureSource.isSameFile(file, outName)) {
                    throw new IllegalArgumentException("the output is an input; give it another name");
                }
            }
            return new FileDestination(outName, standardOutput);
        }
        if (port == null) {
            throw new IllegalArgumentException("say where to send, with -i PORT or -w FILE");
        }
        Lab lab =
                Lab.of(secondPort == null ? List.of(port) : List.of(port, secondPort), obeysPfc, obeysCnps, switchFile);
        long stats = whole("--stats", statsSeconds, 0, MOST_SECONDS, LiveRun.NO_STATS);
        return (script, console, stop) -> new LiveRun(lab, stats, script, console, stop).run();
    }

    private Pace pace() {
        atMostOne("-x, -p, -M and -t", multiplier != null, framesPerSecond != null, megabits != null, top);
        needs("--pps-multi", burst != null, "-p", framesPerSecond != null);
        if (framesPerSecond != null) {
            double perSecond = speed("-p", framesPerSecond);
            long mostBurst = (long) (perSecond * (double) (Picos.LONGEST / Picos.SECOND));
            return new Pace.Frames(perSecond, whole("--pps-multi", burst, 1, mostBurst, 1));
        }
        if (megabits != null) {
            return new Pace.Bits(speed("-M", megabits) * 1e6);
        }
        return top ? new Pace.Top() : new Pace.Recorded(multiplier == null ? 1 : speed("-x", multiplier));
    }

    private static double speed(String flag, double value) {
        if (value >= LEAST_SPEED && value <= MOST_SPEED) {
            return value;
        }
        throw new IllegalArgumentException(
                flag + " must be from 0.0001 to 1e12, not " + value + (value == 0 ? "; -t is for top speed" : ""));
    }

    private static long whole(String flag, @Nullable Long value, long least, long most, long ifAbsent) {
        if (value != null && (value < least || value > most)) {
            throw new IllegalArgumentException(
                    flag + " must be " + (value < least ? "at least " + least : "at most " + most) + ", not " + value);
        }
        return value == null ? ifAbsent : value;
    }

    private static void needs(String flag, boolean given, String other, boolean otherGiven) {
        if (given && !otherGiven) {
            throw new IllegalArgumentException(flag + " needs " + other);
        }
    }

    private static void atMostOne(String flags, boolean... given) {
        if (IntStream.range(0, given.length).filter(i -> given[i]).count() > 1) {
            throw new IllegalArgumentException(flags + " exclude each other");
        }
    }
}
