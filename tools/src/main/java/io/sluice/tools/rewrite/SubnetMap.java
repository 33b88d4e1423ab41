package io.sluice.tools.rewrite;

import io.sluice.codec.field.Field;
import io.sluice.codec.field.Literal;
import io.sluice.codec.field.Registry;

/** Pairs of subnets, tried in order. An address in the first takes the network bits of the second. */
final class SubnetMap extends AddressMap {
    private record Pair(boolean ipv6, Literal from, Literal to) {}

    private final Pair[] pairs;
    private final boolean unicastOnly;

    SubnetMap(String flag, String text, boolean unicastOnly) {
        this.unicastOnly = unicastOnly;
        String[] texts = text.split(",", -1);
        pairs = new Pair[texts.length];
        for (int i = 0; i < pairs.length; i++) {
            String[] sides = Flags.pair(flag, texts[i], ':');
            boolean ipv6 = sides[0].contains(":");
            Field family = Registry.field(ipv6 ? "ipv6.addr" : "ip.addr");
            pairs[i] = new Pair(ipv6, Flags.subnet(flag, family, sides[0]), Flags.subnet(flag, family, sides[1]));
        }
    }

    @Override
    void map(Target address, boolean ipv6) {
        if (unicastOnly && isMulticast(address, ipv6)) {
            return;
        }
        for (Pair pair : pairs) {
            Literal from = pair.from();
            if (pair.ipv6() == ipv6
                    && (address.high & ~from.hostHigh()) == from.high()
                    && (address.low & ~from.hostLow()) == from.low()) {
                address.high = pair.to().high() | (address.high & pair.to().hostHigh());
                address.low = pair.to().low() | (address.low & pair.to().hostLow());
                return;
            }
        }
    }
}
