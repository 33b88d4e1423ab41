package io.sluice.tools.config;

import io.sluice.codec.tss.SecureDomain;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.tss.CounterBlocks;
import io.sluice.engine.nic.tss.TssConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.key.Type;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.plugin.Plugins;
import io.sluice.tools.text.Warnings;
import io.sluice.tools.tss.CounterFile;
import io.sluice.tools.tss.KeyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The {@code tss} of a NIC's {@code uet}. The keys themselves are in a file of their own. */
final class TssSection {
    private static final Type<String> FILE = Words.text("a file's name", text -> text);

    static final Section KEYS = new Section("tss");
    private static final Key<String> KEY_FILE =
            KEYS.shorthandKey("keys", FILE, Key.REQUIRED, "The key file, as in [tss.md](tss.md).");
    private static final Key<Integer> DOMAIN = KEYS.key(
            "domain", Numbers.integer(0, SecureDomain.MOST_ID), "the file's only one", "The secure domain to join.");
    private static final Key<Long> SOURCE_ID = KEYS.key(
            "source_id",
            Numbers.whole(0, 0xFFFF_FFFFL),
            "none",
            "Its own number, which no other member may have, in a domain with `source_ids`.");
    private static final Key<Long> SWITCH_AFTER = KEYS.key(
            "switch_key_after",
            Numbers.whole(1, CounterBlocks.END).or("none", 0L),
            "`none`",
            "After this many packets it sends with the domain's other key.");
    private static final Key<String> COUNTERS = KEYS.key(
            "counters",
            FILE,
            "the key file's name and `.counters`",
            "The file that keeps a later run from repeating an IV.");

    private TssSection() {}

    static TssConfig read(Fields fields, NicConfig nic) {
        Path file = Plugins.path(fields.get(KEY_FILE), fields.place(KEY_FILE));
        SecureDomain domain =
                KeyFile.choose(KeyFile.read(file, Warnings::print), fields.find(DOMAIN), fields.place(DOMAIN));
        if (fields.has(SOURCE_ID) != domain.sourceIds()) {
            throw fields.place(SOURCE_ID)
                    .error(
                            domain.sourceIds()
                                    ? "the domain has source_ids, so give this NIC a source_id"
                                    : "add 'source_ids: true' to the domain in " + file);
        }
        if (!TssConfig.ephemeral(domain).allowsIpv6()
                && nic.addresses().stream().anyMatch(own -> !own.address().isIpv4())) {
            throw fields.place(KEY_FILE)
                    .error("in direct mode, IPv6 senders would share IVs; use cluster mode or source_ids");
        }
        long switchAfter = fields.get(SWITCH_AFTER, 0L);
        if (switchAfter != 0 && domain.key(1 - domain.sendKey()) == null) {
            throw fields.place(SWITCH_AFTER).error("the domain in " + file + " has only one key");
        }
        return new TssConfig(domain, fields.get(SOURCE_ID, 0L).intValue(), switchAfter, counters(fields, file));
    }

    private static CounterBlocks counters(Fields fields, Path keys) {
        Place place = fields.place(COUNTERS);
        try {
            if (fields.has(COUNTERS)) {
                return new CounterFile(Plugins.path(fields.get(COUNTERS), place), Warnings::print);
            }
            if (!Files.isRegularFile(keys)) {
                throw place.error("keys from a pipe need 'counters', a file that lasts");
            }
            // By the real name, so that every link to the keys leads to the same counters.
            return new CounterFile(Path.of(keys.toRealPath() + ".counters"), Warnings::print);
        } catch (IOException e) {
            throw place.error(e.getMessage() + " ('uet.tss.counters' names another file)");
        }
    }
}
