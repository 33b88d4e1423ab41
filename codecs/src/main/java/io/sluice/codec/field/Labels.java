package io.sluice.codec.field;

import io.sluice.codec.roce.Opcode;

/** The names of a field's values. */
enum Labels {
    NONE(""),
    OPCODE(""),
    VERDICT("Bad|Good|Not checked|Not present|Illegal"),
    DIRECTION("|Inbound|Outbound"),
    ECN("Not-ECT|ECT(1)|ECT(0)|CE"),
    ARP("|Request|Reply"),
    AETH("ACK|RNR NAK|Reserved|NAK"),
    NAK("PSN sequence error|Invalid request|Remote access error|Remote operational error|Invalid RD request"),
    PATH_MTU("|256|512|1024|2048|4096"),
    ETS_ALGORITHM("Strict priority|Credit-based shaper|ETS"),
    SELECTOR("|EtherType|TCP port|UDP port|Any port|DSCP"),
    PDS("|TSS|RUD Request|ROD Request|RUDI Request|RUDI Response|UUD Request|ACK|ACK_CC|ACK_CCX|NACK|Control|NACK_CCX"
            + "|RUD Request with CC|ROD Request with CC"),
    CONTROL("NOOP|ACK Request|Clear Command|Clear Request|Close Command|Close Request|Probe|Credit|Credit Request"
            + "|Negotiation"),
    NACK("|TRIMMED|TRIMMED_LASTHOP|TRIMMED_ACK|NO_PDC_AVAIL|NO_CCC_AVAIL|NO_BITMAP|NO_PKT_BUFFER|NO_GTD_DEL_AVAIL"
            + "|NO_SES_MSG_AVAIL|NO_RESOURCE|PSN_OOR_WINDOW||ROD_OOO|INV_DPDCID|PDC_HDR_MISMATCH|CLOSING|CLOSING_IN_ERR"
            + "|PKT_NOT_RCVD|GTD_RESP_UNAVAIL|ACK_WITH_DATA|INVALID_SYN|PDC_MODE_MISMATCH|NEW_START_PSN|RCVD_SES_PROCG"
            + "|UNEXP_EVENT|RCVR_INFER_LOSS"),
    SES("NO_OP|WRITE|READ|ATOMIC|FETCHING_ATOMIC|SEND|RENDEZVOUS_SEND|DATAGRAM_SEND|DEFERRABLE_SEND|TAGGED_SEND"
            + "|RENDEZVOUS_TSEND|DEFERRABLE_TSEND|DEFERRABLE_RTR|TSEND_ATOMIC|TSEND_FETCH_ATOMIC|MSG_ERROR");

    /** No value from here on has a name. */
    static final int COUNT = 256;

    @SuppressWarnings("ImmutableEnumChecker") // It never leaves this class.
    private final String[] names;

    Labels(String fromZero) {
        names = fromZero.split("\\|", -1);
    }

    String of(long value) {
        if (this == OPCODE) {
            return Opcode.name((int) value & 0xFF);
        }
        return value >= 0 && value < names.length ? names[(int) value] : "";
    }
}
