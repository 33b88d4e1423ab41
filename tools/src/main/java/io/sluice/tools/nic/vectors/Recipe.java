package io.sluice.tools.nic.vectors;

import io.sluice.congestion.random.SeededRandom;

/** All that decides the frames, beside the case. */
record Recipe(long seed, int mtu, boolean ipv6) {
    /** A case's own chance, so that its bytes do not depend on which others are made. */
    SeededRandom random(String caseName) {
        return new SeededRandom(SeededRandom.mix(seed) + caseName.hashCode());
    }

    Manifest.Host tester() {
        return host(1);
    }

    Manifest.Host device() {
        return host(2);
    }

    private Manifest.Host host(int number) {
        return new Manifest.Host("02:00:00:00:00:0" + number, (ipv6 ? "2001:db8::" : "198.18.0.") + number);
    }
}
