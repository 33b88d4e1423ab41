package io.sluice.fabric.topology;

/** Hosts around a single switch. */
public record OneSwitch(int hosts) implements Shape {
    @Override
    public Size size() {
        return Size.of(hosts, 1, hosts, 1, 1);
    }

    @Override
    public Topology build(Hardware hardware) {
        Draft draft = new Draft(size(), hardware);
        draft.attachAll(draft.addRow("switch", 1, 0, 0), hosts);
        return draft.finish("one switch with " + hosts + " hosts", 1);
    }
}
