package io.sluice.live;

import io.sluice.testkit.Command;
import java.util.List;
import java.util.stream.Stream;

/** A network namespace that lasts as long as the process that holds it. */
final class Namespace implements AutoCloseable {
    private final Command holder = Command.start(List.of("unshare", "--net", "sh", "-c", "echo in; exec sleep 900"));

    Namespace() {
        holder.awaitOutput("in");
        sh("ip link set lo up; sysctl -qw net.ipv6.conf.default.accept_dad=0");
    }

    String pid() {
        return Long.toString(holder.process().pid());
    }

    /** The words that run a command here. */
    List<String> enter(String... command) {
        return Stream.concat(Stream.of("nsenter", "-n", "-t", pid()), Stream.of(command))
                .toList();
    }

    String sh(String script) {
        return Command.run(enter("sh", "-ec", script)).orFail();
    }

    /** Makes a veth pair with the default offloads. Our end is up. */
    void veth(String name, Namespace other, String otherName) {
        sh("ip link add " + name + " type veth peer name " + otherName + " netns " + other.pid());
        sh("sysctl -qw net.ipv6.conf." + name + ".disable_ipv6=1; ip link set " + name + " up");
    }

    /** Gives eth0 the addresses 10.0.0.N and fd00::N, and brings it up. */
    void configure(int number) {
        sh(("ip link set eth0 address 02:00:00:00:01:0N up; ip address add 10.0.0.N/24 dev eth0;"
                        + " ip address add fd00::N/64 dev eth0 nodad")
                .replace("N", Integer.toString(number)));
    }

    /** Pings until an answer comes. */
    void ping(String arguments) {
        Eventually.until(
                "an answer to ping " + arguments,
                () -> Command.run(enter("sh", "-c", "ping -c1 -W1 " + arguments))
                                .status()
                        == 0);
    }

    @Override
    public void close() {
        holder.close();
    }
}
