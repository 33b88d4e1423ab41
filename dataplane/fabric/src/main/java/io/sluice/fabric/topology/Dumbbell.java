package io.sluice.fabric.topology;

/** Two switches with a bottleneck between them. The hosts on the left come first. */
public record Dumbbell(int left, int right, int parallel) implements Shape {
    @Override
    public Size size() {
        long hosts = (long) left + right;
        return Size.of(hosts, 2, hosts + parallel, 2, 1);
    }

    @Override
    public Topology build(Hardware hardware) {
        Draft draft = new Draft(size(), hardware);
        int leftSwitch = draft.add("left", 0, -1);
        int rightSwitch = draft.add("right", 0, -1);
        for (int host = 0; host < left + right; host++) {
            draft.attach(host, host < left ? leftSwitch : rightSwitch);
        }
        draft.join(leftSwitch, rightSwitch, hardware.fabric(), parallel);
        return draft.finish("dumbbell with " + left + " and " + right + " hosts", 1);
    }
}
