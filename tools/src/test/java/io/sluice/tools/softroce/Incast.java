package io.sluice.tools.softroce;

import io.sluice.testkit.Guest;

/** Eight QPs write from guest a to guest b, whose port is slow. */
public final class Incast {
    private Incast() {}

    public static String config(boolean shim) {
        return """
                port_defaults: {shim: %s}
                ports: ["tapa,rate=200Mbps", "tapb,rate=10Mbps"]
                """.formatted(shim);
    }

    /** It first uses up three QPs, so that the two ends' numbers differ and a swap would show. */
    public static Guest server(Testbed testbed, String perftest) {
        return testbed.guest("b", "--ip 198.18.0.2", """
                for i in 1 2 3; do ibv_rc_pingpong -g $GID 198.18.0.2 >/dev/null 2>&1; done
                serve %s || exit 1
                counters
                """.formatted(perftest));
    }

    public static Guest client(Testbed testbed, String perftest) {
        // Eight windows of 128 packets would overflow the guest's own queue of 1,000.
        return testbed.guest(
                "a",
                "--ip 198.18.0.1",
                "ip link set eth0 txqueuelen 10000; await 198.18.0.2; %s 198.18.0.2 && counters".formatted(perftest));
    }

    public static String perftest(int messages, int timeoutExponent) {
        return "ib_write_bw -F -x $GID --tclass=106 -q 8 -s 16384 -n %d -u %d".formatted(messages, timeoutExponent);
    }
}
