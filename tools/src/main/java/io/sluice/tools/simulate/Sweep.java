package io.sluice.tools.simulate;

import io.sluice.fabric.run.Results;
import io.sluice.fabric.run.Simulation;
import io.sluice.tools.config.scenario.Plan;
import io.sluice.tools.config.scenario.ScenarioFile;
import io.sluice.tools.config.tree.Assignment;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.text.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs every version of a scenario with every seed, as many at once as there are threads and memory. */
public final class Sweep {
    public static final int MOST_RUNS = 100_000;

    private static final long LOOK_MS = 100;
    private static final int WHOLE = 1_000;

    private final Versions versions;
    private final int seeds;
    private final List<Checked> checked = new ArrayList<>();
    private final AtomicReferenceArray<Comparison.@Nullable Run> runs;

    /** How far each run is, in thousandths. */
    private final AtomicIntegerArray progress;

    private final AtomicBoolean stopped = new AtomicBoolean();
    private long lookedNs = System.nanoTime();

    /** What is kept of a version's plan, since the plans of all together might not fit. */
    private record Checked(Map<String, Object> echo, List<Path> inputs, long heapBytes) {}

    /** Follows a sweep, on the thread that runs it. */
    @FunctionalInterface
    public interface Observer {
        /** Returns false to stop. Runs that have not ended are then left out. */
        boolean onProgress(int ended, int planned, double share);
    }

    /** Checks every version before any runs. */
    public Sweep(Versions versions, int seeds) {
        this.versions = versions;
        this.seeds = seeds;
        long count = (long) versions.all().size() * seeds;
        if (count > MOST_RUNS) {
            throw Place.of("the sweep")
                    .error("has " + Table.count(count) + " runs, and the limit is " + Table.count(MOST_RUNS));
        }
        for (Versions.Version version : versions.all()) {
            Plan plan = version.file().plan();
            if (!plan.captures().isEmpty()) {
                throw Place.of("capture")
                        .error("needs a single run; choose one with --variant and --seeds 1, and without --sweep");
            }
            checked.add(new Checked(plan.echo(), plan.inputs(), plan.heapBytes()));
        }
        runs = new AtomicReferenceArray<>((int) count);
        progress = new AtomicIntegerArray((int) count);
    }

    /** The files that its runs read. */
    public List<Path> inputs() {
        return checked.stream()
                .flatMap(version -> version.inputs().stream())
                .distinct()
                .toList();
    }

    /** Takes the runs that a folder already holds, and returns how many those are. */
    public int load(ResultFolder folder) throws IOException {
        int found = 0;
        for (int run = 0; run < runs.length(); run++) {
            runs.set(run, folder.find(key(run, folder)));
            found += runs.get(run) == null ? 0 : 1;
        }
        return found;
    }

    /**
     * Does the runs that are missing, and whose number from 0 is chosen.
     *
     * @param folder keeps each as it ends
     */
    public void run(IntPredicate chosen, int threads, @Nullable ResultFolder folder, Observer observer)
            throws IOException {
        int[] due = IntStream.range(0, runs.length())
                .filter(run -> runs.get(run) == null && chosen.test(run))
                .toArray();
        // Estimates are rough, so runs that share the heap leave a third of it free.
        int heapMebibytes = (int) ((Runtime.getRuntime().maxMemory() >> 20) * 2 / 3);
        Semaphore heap = new Semaphore(heapMebibytes, true);
        try (ExecutorService pool = Executors.newFixedThreadPool(Math.clamp(due.length, 1, threads))) {
            List<Future<?>> tasks = new ArrayList<>();
            for (int run : due) {
                int mebibytes = Math.clamp(checked.get(run / seeds).heapBytes() >> 20, 1, heapMebibytes);
                int share = Math.max(1, threads / Math.min(due.length, heapMebibytes / mebibytes));
                tasks.add(pool.submit(() -> {
                    heap.acquireUninterruptibly(mebibytes);
                    try {
                        runOne(run, share, folder);
                        return run;
                    } finally {
                        heap.release(mebibytes);
                    }
                }));
            }
            try {
                for (Future<?> task : tasks) {
                    await(task, due, observer);
                }
            } finally {
                stopped.set(true);
            }
        }
    }

    public Comparison comparison() {
        List<Comparison.Row> rows = IntStream.range(0, checked.size())
                .mapToObj(version -> new Comparison.Row(
                        versions.all().get(version).values(),
                        checked.get(version).echo(),
                        seeds,
                        IntStream.range(version * seeds, (version + 1) * seeds)
                                .mapToObj(runs::get)
                                .filter(Objects::nonNull)
                                .toList()))
                .toList();
        ScenarioFile first = versions.all().getFirst().file();
        return new Comparison(
                first.question(),
                versions.keys(),
                Columns.of(
                        first.columns(),
                        rows.stream().flatMap(row -> row.runs().stream()).toList()),
                rows);
    }

    private void runOne(int run, int threads, @Nullable ResultFolder folder) throws IOException {
        if (stopped.get()) {
            return;
        }
        Plan plan = versions.all()
                .get(run / seeds)
                .file()
                .with(List.of(new Assignment("seed", Long.toString(seed(run)), Place.of("--seeds"))))
                .plan();
        Results results = new Simulation(plan.scenario(), threads).run((elapsedPs, share) -> {
            progress.set(run, (int) (WHOLE
                    * Math.max(share, (double) elapsedPs / plan.scenario().limitPs())));
            return !stopped.get();
        });
        if (results.ending() != Results.Ending.INTERRUPTED) {
            Comparison.Run kept = Comparison.Run.of(new Report(plan, results));
            if (folder != null) {
                folder.keep(key(run, folder), kept);
            }
            runs.set(run, kept);
            progress.set(run, WHOLE);
        }
    }

    private void await(Future<?> task, int[] due, Observer observer) throws IOException {
        while (true) {
            look(due, observer);
            try {
                task.get(LOOK_MS, TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException _) {
                // It is time for another look.
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                stopped.set(true);
                return;
            } catch (ExecutionException e) {
                switch (e.getCause()) {
                    case IOException cause -> throw cause;
                    case RuntimeException cause -> throw cause;
                    case Error cause -> throw cause;
                    case null, default -> throw new IllegalStateException(e);
                }
            }
        }
    }

    private void look(int[] due, Observer observer) {
        if (System.nanoTime() - lookedNs >= TimeUnit.MILLISECONDS.toNanos(LOOK_MS)) {
            lookedNs = System.nanoTime();
            int ended =
                    (int) IntStream.of(due).filter(run -> runs.get(run) != null).count();
            double share = IntStream.of(due).map(progress::get).average().orElse(0) / WHOLE;
            stopped.compareAndSet(false, !observer.onProgress(ended, due.length, share));
        }
    }

    private long seed(int run) {
        return versions.all().get(run / seeds).file().seed() + run % seeds;
    }

    private String key(int run, ResultFolder folder) throws IOException {
        Checked version = checked.get(run / seeds);
        Map<String, Object> echo = new LinkedHashMap<>(version.echo());
        echo.put("seed", seed(run));
        return folder.key(echo, version.inputs());
    }
}
