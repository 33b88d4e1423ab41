package io.sluice.tools.nic;

import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decisions;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.fabric.Fabric;
import io.sluice.fabric.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A NIC in a fabric that runs a program and keeps what it says. */
public final class VirtualHost implements NicHost {
    public final Node<Nic> node;
    public final List<String> printed = new ArrayList<>();
    public final List<String> notes = new ArrayList<>();
    public boolean ended;

    /** Null unless it failed. */
    public String failure;

    public VirtualHost(Fabric fabric, SlabPool pool, NicConfig config) {
        node = fabric.add(links -> new Nic(config, pool, links, Decisions.IGNORE, fabric.nowPs()));
    }

    public void start(NicProgram program) {
        node.call(_ -> program.start(this));
    }

    /** Runs the fabric until the hosts have ended, for at most this long. */
    public static void await(Fabric fabric, long limitPs, VirtualHost... hosts) {
        for (long leftPs = limitPs;
                leftPs > 0 && !Stream.of(hosts).allMatch(host -> host.ended);
                leftPs -= Picos.MILLISECOND) {
            fabric.runFor(Picos.MILLISECOND);
        }
    }

    @Override
    public Nic nic() {
        return node.engine();
    }

    @Override
    public void print(String line) {
        printed.add(line);
    }

    @Override
    public void note(String line) {
        notes.add(line);
    }

    @Override
    public void finish() {
        ended = true;
    }

    @Override
    public void fail(String message) {
        failure = ended ? failure : message;
        ended = true;
    }
}
