package io.sluice.tools.tss;

import io.sluice.codec.tss.Secret;
import io.sluice.codec.tss.SecureDomain;
import io.sluice.codec.tss.TssCipher;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Type;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.config.tree.ConfigException;
import io.sluice.tools.config.tree.Node;
import io.sluice.tools.config.tree.Place;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The lines of one domain in a key file. No error repeats what they hold. */
final class DomainLines {
    private static final List<String> NAMES = List.of(
            "domain",
            "mode",
            "key0",
            "key1",
            "send",
            "epoch",
            "epoch_lifetime",
            "rekey_mask",
            "rekey_shift",
            "source_ids");

    private final Place place;
    private final Map<String, Node> values = new HashMap<>();

    DomainLines(Place place) {
        this.place = place;
    }

    Place place() {
        return place;
    }

    void add(String name, String value, Place line) {
        if (!NAMES.contains(name)) {
            throw line.error("unknown name; choose from " + String.join(", ", NAMES));
        }
        Node earlier = values.put(name, new Node.Scalar(line.under(name), value));
        if (earlier != null) {
            throw line.under(name).error("given twice, first at " + earlier.place() + "; keep one");
        }
    }

    SecureDomain finish() {
        SecureDomain.Mode mode = read("mode", Words.choice(SecureDomain.Mode.class), SecureDomain.Mode.CLUSTER);
        for (String name : List.of("rekey_mask", "rekey_shift")) {
            Node given = values.get(name);
            if (given != null && mode != SecureDomain.Mode.CLUSTER) {
                throw given.place().error("only a cluster rekeys");
            }
        }
        Secret key0 = key("key0", mode);
        Secret key1 = key("key1", mode);
        int shift = read("rekey_shift", Numbers.integer(0, TssCipher.COUNTER_BITS - 1), SecureDomain.REKEY_SHIFT);
        long allBits = (1L << TssCipher.COUNTER_BITS) - 1;
        try {
            return new SecureDomain(
                    read("domain", Numbers.integer(0, SecureDomain.MOST_ID), 0),
                    mode,
                    key0,
                    key1,
                    read("send", Numbers.integer(0, 1), key0 == null ? 1 : 0),
                    read("epoch", Numbers.integer(0, SecureDomain.MOST_EPOCH), 0),
                    read("epoch_lifetime", Numbers.integer(0, Short.MAX_VALUE), SecureDomain.EPOCH_LIFETIME),
                    read("rekey_mask", Numbers.whole(0, allBits), allBits & (-1L << shift)),
                    shift,
                    read("source_ids", Words.FLAG, false));
        } catch (IllegalArgumentException e) {
            throw place.error("in this domain, " + e.getMessage());
        }
    }

    private @Nullable Secret key(String name, SecureDomain.Mode mode) {
        int digits = 2 * mode.keyBytes();
        Type<Optional<Secret>> type = Words.text(digits + " hexadecimal digits", text -> {
            byte[] bytes =
                    HexFormat.of().parseHex(text.replaceFirst("^0[xX]", "").replaceAll("[\\s:]", ""));
            if (bytes.length != mode.keyBytes()) {
                throw new IllegalArgumentException();
            }
            return Optional.of(new Secret(bytes));
        });
        return read(name, type, Optional.<Secret>empty()).orElse(null);
    }

    private <V> V read(String name, Type<V> type, V fallback) {
        Node given = values.get(name);
        if (given == null) {
            return fallback;
        }
        try {
            return type.read(given);
        } catch (ConfigException _) {
            // Its message quotes the value.
            throw given.place().error("expected " + type.description().replace("`", ""));
        }
    }
}
