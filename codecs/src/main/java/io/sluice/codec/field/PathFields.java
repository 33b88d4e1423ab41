package io.sluice.codec.field;

import io.sluice.codec.path.HopTrace;

/** The fields of CSIG tags and hop traces. Those of the service header have Wireshark's names; the others are ours. */
final class PathFields {
    private PathFields() {}

    static void addTo(FieldTable table) {
        table.in("csig.", Layer.CSIG)
                .dec("type", 0, 2, 0xE000)
                .dec("value", 0, 2, 0x0F80)
                .dec("locator", 0, 2, 0x007E)
                .flag("frozen", 1, 0x01);
        table.in("csig.", Layer.CSIG_WIDE)
                .dec("type", 2, 4, 0xF000_0000L)
                .dec("value", 2, 4, 0x0FFF_FF00)
                .dec("locator", 0, 2, 0xFFFE)
                .flag("frozen", 1, 0x01);
        table.in("nsh.", Layer.NSH)
                .hex("ttl", 0, 2, 0x0FC0)
                .dec("length", 0, 2, 0x003F)
                .dec("mdtype", 2, 1, 0x0F)
                .dec("nextproto", 3, 1)
                .dec("spi", 4, 3)
                .dec("si", 7, 1);
        table.in("ioam.", Layer.IOAM)
                .dec("namespace", HopTrace.NAMESPACE_OFFSET, 2)
                .flag("overflow", HopTrace.LENGTHS_OFFSET, 0x04)
                .dec("remaining_words", HopTrace.LENGTHS_OFFSET + 1, 1, 0x7F);
        table.in("ioam.hop.", Layer.IOAM_HOP)
                .dec("seconds", 0, 4)
                .dec("fraction", 4, 4)
                .dec("rate_kbps", 8, 4)
                .dec("queued_bytes", 12, 4)
                .dec("sent_bytes", 16, 8);
    }
}
