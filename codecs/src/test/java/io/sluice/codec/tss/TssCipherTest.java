package io.sluice.codec.tss;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.ip.IpAddress;
import java.util.Arrays;
import java.util.HexFormat;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TssCipherTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final Secret KEY =
            new Secret(HEX.parseHex("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"));
    private static final String PDS = "118cffff0001000000010000";
    private static final String IPV4 = "450000000000000000000000c0000201c0000202";
    private static final String IPV6 =
            "6000000000000000" + "20010db8000000000000000000000001" + "20010db8000000000000000000000002";

    /** The examples for AES-256 in NIST SP 800-38B. */
    @ParameterizedTest
    @CsvSource({
        "0, 028962f61b7bf89efc6b551f4667d983",
        "16, 28a7023f452e8f82bd4bf28d8c37c35c",
        "40, aaf3d8f1de5640c232f5b169b9c911e6",
        "64, e1992190549f6ed5696a2c056c315410"
    })
    void cmacMatchesNist(int length, String tag) {
        byte[] message = HEX.parseHex("6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51"
                + "30c81c46a35ce411e5fbc1191a0a52eff69f2445df4f9b17ad2b417be66c3710");
        Cmac cmac = new Cmac(HEX.parseHex("603deb1015ca71be2b73aef0857d77811f352c073b6108d72d9810a30914dff4"));
        assertThat(HEX.formatHex(cmac.of(Arrays.copyOf(message, length)))).isEqualTo(tag);
    }

    @Test
    void reproducesTheWorkedExampleDirectlyOverIp() {
        assertThat(HEX.formatHex(PacketKeys.derive(
                        new Cmac(KEY.reveal()), SecureDomain.Mode.CLUSTER, 1, 0, 0, 0xC000_0201L, true)))
                .isEqualTo("ceb13019c5aa2ad46c0059f797b239760247881879283a890b60ab9f3488ac09"
                        + "f6755dff4f79d2b1a422411b");
        byte[] packet = HEX.parseHex(IPV4 + "c0010000" + "00".repeat(12) + PDS + "00".repeat(16));
        new TssCipher(domain(SecureDomain.Mode.CLUSTER, false), false)
                .seal(new UnsafeBuffer(packet), 0, 24, packet.length, 0, 0, 2);
        assertThat(HEX.formatHex(packet, 24, packet.length))
                .isEqualTo(
                        "080000050001000000000002" + "5693d1cf5176e98582469e4c" + "d0b466ad2bd4085e8fa5bffc30ee9e60");
    }

    /** These were computed with the KDF and AES-GCM of Python's cryptography package. */
    @ParameterizedTest
    @CsvSource({
        "DIRECT, false, false, d2ba1673bd3e7a93eecaede6798020ee6e1935eb33d93c588b2d7760",
        "DIRECT, true, true, c31d611176a5984185f610a7588512c87979265578bb6638893a5e03",
        "CLUSTER, false, false, bc0576931d25164bfa4e3d65783536fef9f42399a244e46a4e80a7bf",
        "CLUSTER, false, true, 325a935b36127a10aa776aa67865e0766caa0359f0262fe2d2894778",
        "CLUSTER, true, false, d283abe48cadc471b7a72f349bd86f20f40c673996a9ae758c74755b",
        "SERVER, false, false, 649dba9208fae5d40e97c358ecdb8f12154d341fe8864a6a620b03b2",
        "SERVER, true, false, b4a6e8a7c2e3b27dd36a955b358f37a8e898c3cc1f82229a91835a99"
    })
    void everyModeMatchesAnotherLibraryOverUdp(SecureDomain.Mode mode, boolean ipv6, boolean sourceIds, String sealed) {
        SecureDomain domain = domain(mode, sourceIds);
        int header = sourceIds ? 16 : 12;
        String outer = (ipv6 ? IPV6 : IPV4) + "c00112b900%02xabcd".formatted(36 + header);
        byte[] packet = HEX.parseHex(outer + "00".repeat(header) + PDS + "00".repeat(16));
        int tss = outer.length() / 2;
        boolean server = mode == SecureDomain.Mode.SERVER;
        new TssCipher(domain, true)
                .seal(new UnsafeBuffer(packet), 0, tss, packet.length, 0, 77, (server ? 1L << 47 : 0) | (3L << 32) | 2);
        assertThat(HEX.formatHex(packet, tss + header, packet.length)).isEqualTo(sealed);

        SecureDomain peer = server ? domain.forClient(IpAddress.parse(ipv6 ? "2001:db8::2" : "192.0.2.2")) : domain;
        byte[] cut = packet.clone();
        assertThat(new TssCipher(peer, true).open(new UnsafeBuffer(packet), 0, tss, packet.length, false))
                .isEqualTo(Opened.AUTHENTIC);
        assertThat(HEX.formatHex(packet)).contains(PDS);
        assertThat(new TssCipher(peer, true).openCut(new UnsafeBuffer(cut), 0, tss, tss + header + 8, false))
                .isEqualTo(Opened.UNVERIFIED);
        assertThat(HEX.formatHex(cut)).contains(PDS.substring(0, 16));
    }

    private static SecureDomain domain(SecureDomain.Mode mode, boolean sourceIds) {
        return new SecureDomain(5, mode, KEY, null, 0, 1, 16, SecureDomain.REKEY_MASK, 32, sourceIds);
    }
}
