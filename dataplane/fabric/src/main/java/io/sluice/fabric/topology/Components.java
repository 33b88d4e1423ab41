package io.sluice.fabric.topology;

/** Union-find: which things have been joined, directly or through others. */
final class Components {
    private final int[] parents;

    Components(int count) {
        parents = new int[count];
        for (int i = 0; i < count; i++) {
            parents[i] = i;
        }
    }

    /** The same number for all that are joined. */
    int find(int thing) {
        int at = thing;
        while (parents[at] != at) {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        return at;
    }

    /** False if they were joined already. */
    boolean join(int one, int other) {
        int oneRoot = find(one);
        int otherRoot = find(other);
        parents[oneRoot] = otherRoot;
        return oneRoot != otherRoot;
    }
}
