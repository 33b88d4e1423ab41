package io.sluice.tools.rewrite;

import io.sluice.codec.field.Registry;
import java.util.ArrayList;
import java.util.List;

/** Turns the flags that map IP addresses into edits. */
final class AddressEdits {
    private static final String[] SOURCES = {"ip.src", "ipv6.src"};
    private static final String[] DESTINATIONS = {"ip.dst", "ipv6.dst"};
    private static final String[] INNER_SOURCES = {
        "infiniband.grh.sgid",
        "icmpv6.nd.na.target_address",
        "infiniband.cm.req.prim_localgid",
        "infiniband.cm.req.prim_localgid_ipv4",
        "infiniband.cm.req.ip_cm.sip4",
        "infiniband.cm.req.ip_cm.sip6"
    };
    private static final String[] INNER_DESTINATIONS = {
        "infiniband.grh.dgid",
        "icmpv6.nd.ns.target_address",
        "infiniband.cm.req.prim_remotegid",
        "infiniband.cm.req.prim_remotegid_ipv4",
        "infiniband.cm.req.ip_cm.dip4",
        "infiniband.cm.req.ip_cm.dip6"
    };

    private final EditOptions options;
    private final List<Edit> edits = new ArrayList<>();

    private AddressEdits(EditOptions options) {
        this.options = options;
    }

    static List<Edit> of(EditOptions options) {
        AddressEdits made = new AddressEdits(options);
        made.check();
        if (options.sourceMap != null) {
            made.add(made.subnets("--srcipmap", options.sourceMap), SOURCES, INNER_SOURCES);
        }
        if (options.destinationMap != null) {
            made.add(made.subnets("--dstipmap", options.destinationMap), DESTINATIONS, INNER_DESTINATIONS);
        }
        if (options.endpoints != null) {
            String[] ends = Flags.pair("--endpoints", options.endpoints, ':');
            made.addBoth(made.endpoint(ends[0]), made.endpoint(ends[1]));
        }
        if (!options.pnat.isEmpty()) {
            made.addBoth(
                    made.subnets("--pnat", options.pnat.getFirst()), made.subnets("--pnat", options.pnat.getLast()));
        }
        if (options.seed != null) {
            Scramble scramble = new Scramble(options.seed);
            made.addBoth(scramble, scramble);
        }
        return made.edits;
    }

    private void check() {
        if (options.pnat.size() > 2) {
            throw Flags.wrong(
                    "--pnat", "give it at most twice, for sources and destinations; commas separate its pairs");
        }
        if (!options.pnat.isEmpty()
                && (options.sourceMap != null || options.destinationMap != null || options.endpoints != null)) {
            throw Flags.wrong("--pnat", "it does not go with --srcipmap, --dstipmap or --endpoints");
        }
        if (options.endpoints != null && options.cacheFile == null) {
            throw Flags.wrong("--endpoints", "it needs --cachefile, to tell the directions apart");
        }
    }

    private SubnetMap subnets(String flag, String pairs) {
        return new SubnetMap(flag, pairs, options.skipBroadcast);
    }

    private SubnetMap endpoint(String address) {
        return subnets("--endpoints", (address.contains(":") ? "[::/0]:[" : "0.0.0.0/0:[") + address + "]");
    }

    /** One map for the client's addresses and one for the server's. */
    private void addBoth(AddressMap client, AddressMap server) {
        Edit.Change source = target -> (target.isReverse() ? server : client).apply(target);
        Edit.Change destination = target -> (target.isReverse() ? client : server).apply(target);
        add(source, SOURCES, INNER_SOURCES);
        add(destination, DESTINATIONS, INNER_DESTINATIONS);
        edits.add(new Edit(Registry.field("arp.src.proto_ipv4"), options.inner, source));
        edits.add(new Edit(Registry.field("arp.dst.proto_ipv4"), options.inner, destination));
    }

    private void add(Edit.Change change, String[] fields, String[] innerFields) {
        for (String name : fields) {
            edits.add(new Edit(Registry.field(name), options.inner, change));
        }
        for (int i = 0; options.inner && i < innerFields.length; i++) {
            edits.add(new Edit(Registry.field(innerFields[i]), true, change));
        }
    }
}
