package io.sluice.tools.nic.vectors;

import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.roce.Icrc;
import io.sluice.codec.uet.UetCrc;
import io.sluice.congestion.random.SeededRandom;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.CompletionQueue;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.tools.nic.conform.script.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;

/** The model of the device under test, with its memory and a record of all that it is given and does. */
final class Device implements AutoCloseable {
    /** From one stimulus frame, or a reply, to the next stimulus frame. */
    private static final long GAP_PS = Picos.MICROSECOND;

    private static final int MOST_COMPLETIONS = 1024;

    final Model model;
    final CompletionQueue completions;
    final MemoryRegion region;

    /** All the memory, for the device's own use. */
    final MemoryRegion local;

    final UnsafeBuffer memory;

    private final byte[] initial;
    private final List<String> allows;
    private final List<Vector.Timed> frames = new ArrayList<>();
    private final List<Manifest.Step> steps = new ArrayList<>();
    private final List<Manifest.Buffer> buffers = new ArrayList<>();
    private final List<Manifest.Done> done = new ArrayList<>();
    private Consumer<Completion> listener = _ -> {};

    /** Its memory is the region that peers may use, and then {@code privateBytes} more. It starts out random. */
    Device(SlabPool pool, Recipe recipe, SeededRandom random, Set<Access> rights, int privateBytes) {
        model = new Model(pool, recipe.device(), recipe.tester(), random.nextLong());
        model.onSent(frame -> note(frame.timePs(), false, frame.frame()));
        int regionBytes = Terms.leastBytes(recipe.mtu());
        initial = randomBytes(random, regionBytes + privateBytes);
        memory = new UnsafeBuffer(initial.clone());
        region = model.nic.memory().register(new UnsafeBuffer(memory, 0, regionBytes), rights);
        local = model.nic.memory().register(memory, Set.of(Access.LOCAL_WRITE));
        allows = rights.stream().sorted().map(Manifest::word).toList();
        completions = model.nic.createCompletionQueue(MOST_COMPLETIONS);
        completions.onCompletions(this::poll);
    }

    static byte[] randomBytes(SeededRandom random, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) random.nextLong();
        }
        return bytes;
    }

    void onCompletion(Consumer<Completion> action) {
        listener = action;
    }

    /** Posts buffers that lie one after another behind the region. A completion's id is its buffer's offset. */
    void postBuffers(QueuePair queuePair, int count, int length) {
        for (int i = 0; i < count; i++) {
            int offset = (int) region.length() + i * length;
            buffers.add(new Manifest.Buffer(offset, length));
            queuePair.post(new WorkRequest().receive(local, offset, length).id(offset));
        }
    }

    void post(QueuePair queuePair, WorkRequest work) {
        steps.add(new Manifest.Post(
                model.nic.nowPs() / Picos.NANOSECOND,
                "post",
                Manifest.word(work.operation()),
                (int) work.offset(),
                (int) work.length(),
                Manifest.hex(work.remoteAddress()),
                Manifest.hex(work.remoteKey())));
        queuePair.post(work);
    }

    void stimulate(byte[] frame) {
        model.runUntil(model.nic.nowPs() + GAP_PS);
        note(model.nic.nowPs(), true, frame);
        model.deliver(frame);
    }

    Vector vector(String name, String summary, Map<String, Object> state) {
        List<Vector.Timed> stimulus =
                frames.stream().filter(Vector.Timed::isStimulus).toList();
        List<Integer> badCrc = IntStream.rangeClosed(1, stimulus.size())
                .filter(number -> hasBadCrc(stimulus.get(number - 1).bytes()))
                .boxed()
                .toList();
        Manifest.Region described = new Manifest.Region(
                Manifest.hex(region.address()), Manifest.hex(region.key()), (int) region.length(), allows);
        Manifest.Entry entry = new Manifest.Entry(
                name, summary, state, described, buffers, List.copyOf(steps), badCrc, List.copyOf(done));
        return new Vector(
                entry, List.copyOf(frames), initial, memory.byteArray().clone());
    }

    @Override
    public void close() {
        model.close();
    }

    private void note(long timePs, boolean isStimulus, byte[] frame) {
        long timeNs = timePs / Picos.NANOSECOND;
        frames.add(new Vector.Timed(timeNs, isStimulus, frame));
        long number =
                frames.stream().filter(each -> each.isStimulus() == isStimulus).count();
        steps.add(new Manifest.Transfer(timeNs, isStimulus ? "stimulus" : "expected", (int) number));
    }

    private void poll() {
        for (Completion each = completions.poll(); each != null; each = completions.poll()) {
            String immediate = each.hasImmediate() ? Manifest.hex(each.immediate()) : null;
            done.add(new Manifest.Done(
                    Manifest.word(each.operation()), Manifest.word(each.status()), each.length(), immediate));
            listener.accept(each);
        }
    }

    /** A trimmed packet, whose UDP length is now too great, has no CRC. */
    private static boolean hasBadCrc(byte[] frame) {
        UnsafeBuffer buffer = new UnsafeBuffer(frame);
        FrameLayout layout = Masks.layoutOf(frame);
        if (layout.has(Transport.ROCE)) {
            return !new Icrc().verify(buffer, 0, layout);
        }
        Udp udp = new Udp();
        udp.wrap(buffer, layout.transportOffset(), frame.length);
        return layout.transportOffset() + udp.datagramLength() == frame.length
                && !new UetCrc().verify(buffer, 0, layout);
    }
}
