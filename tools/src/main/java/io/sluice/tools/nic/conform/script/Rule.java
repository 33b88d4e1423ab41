package io.sluice.tools.nic.conform.script;

import java.util.Locale;

/** What an RC endpoint must do. The sources are mostly files of Linux's RDMA drivers. */
public enum Rule {
    ICRC("Every packet ends with the right ICRC.", "rxe_icrc.c"),
    HEADER("A packet has a known RC opcode, version 0 and a P_Key of the default partition.", "rxe_recv.c"),
    DESTINATION_QP("Requests, responses and CNPs go to the peer's QP number.", "rxe_recv.c"),
    PADDING("A packet is a multiple of four bytes long, and has payload only if its opcode does.", "rxe_opcode.c"),
    DROP_BAD_ICRC("A packet with a wrong ICRC is dropped in silence.", "rxe_recv.c"),
    PSN_WRAP("PSN 0 follows 0xFFFFFF, and PSNs compare modulo 2^24.", "rxe_resp.c"),
    NO_STRAY("Nothing is sent unasked, except ACKs of what has been executed.", "rxe_resp.c"),

    ACK("A valid request with AckReq set is acknowledged.", "rxe_resp.c"),
    ACK_PSN("An ACK never names a PSN that has not been sent.", "rxe_resp.c"),
    MSN("An ACK's MSN is the number of messages that have been completed.", "rxe_resp.c"),
    WRITE_DATA("A WRITE stores its payload at its address, and nothing else.", "rxe_resp.c"),
    READ_RESPONSE(
            "A READ is answered by Only, or by First, Middles and Last, with consecutive PSNs and all but the last full.",
            "rxe_resp.c"),
    READ_DATA("A READ returns the bytes at its address.", "rxe_resp.c"),
    ATOMIC_RESULT("An atomic acts on its word, and returns the value from before.", "rxe_resp.c"),
    EMPTY_NEEDS_NO_KEY("A READ or WRITE of no bytes succeeds whatever its key.", "rxe_resp.c"),
    SEQUENCE_NAK("A request after a gap is not executed, and gets NAK 0x60 with the expected PSN.", "rxe_resp.c"),
    ONE_NAK("One gap gets one NAK, however many requests follow it.", "rxe_resp.c"),
    DUPLICATE_ACK("A repeated SEND or WRITE with AckReq set gets an ACK of the latest PSN executed.", "rxe_resp.c"),
    EXECUTE_ONCE("A repeated SEND, WRITE or atomic is not executed again.", "rxe_resp.c"),
    DUPLICATE_READ("A repeated READ, or the rest of one, is answered again.", "rxe_resp.c"),
    DUPLICATE_ATOMIC("A repeated atomic gets the result that it had before.", "rxe_resp.c"),
    RNR_NAK("A SEND that finds no buffer gets an RNR NAK, and its PSN is still expected.", "rxe_resp.c"),
    ACCESS_NAK("A wrong key or range gets NAK 0x62; a missing right gets 0x62 or 0x61.", "rxe_resp.c"),
    INVALID_NAK("An opcode out of order, a wrong length or a misaligned atomic gets NAK 0x61.", "rxe_resp.c"),
    ERROR_STATE("After NAK 0x61 or 0x62 the QP executes nothing more.", "rxe_resp.c"),
    CE_ACCEPTED("A packet marked CE is executed like any other.", "rxe_icrc.c"),
    CNP("Packets marked CE bring a CNP to their sender.", "DCQCN (Zhu et al., 2015)"),
    CNP_FORMAT("A CNP has PSN 0 and 16 bytes after its BTH.", "a ConnectX-4 Lx capture"),

    REQUEST_PSN("Requests take consecutive PSNs from the agreed first, a READ one for each response.", "rxe_req.c"),
    REQUEST(
            "A message is Only, or First, Middles and Last with all but the last full, and its RETH is as posted.",
            "rxe_req.c"),
    REQUEST_DATA("What a READ brought is stored, and what a WRITE sends is loaded, unchanged.", "rxe_comp.c"),
    GO_BACK_N("NAK 0x60 has everything from its PSN on sent again, without waiting for the timer.", "rxe_comp.c"),
    TIMEOUT("A request that is not acknowledged is sent again, from the oldest PSN outstanding.", "rxe_comp.c"),
    SAME_AGAIN("A packet that is sent again keeps its PSN, opcode, headers and payload.", "rxe_req.c"),
    READ_AGAIN(
            "A READ is complete only with all its responses, and is asked for again from the first missing or earlier.",
            "hfi1/rc.c"),
    RNR_WAIT("After an RNR NAK the request is sent again, no sooner than the NAK's timer says.", "rxe_comp.c"),
    RETRY_LIMIT("A request is sent again no more often than the retry count allows.", "rxe_comp.c");

    private final String sentence;
    private final String source;

    Rule(String sentence, String source) {
        this.sentence = sentence;
        this.source = source;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String sentence() {
        return sentence;
    }

    public String source() {
        return source;
    }
}
