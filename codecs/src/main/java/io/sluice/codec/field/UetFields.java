package io.sluice.codec.field;

import io.sluice.codec.ip.Udp;
import io.sluice.codec.tss.TssCipher;
import io.sluice.codec.uet.PdsAck;
import io.sluice.codec.uet.PdsControl;
import io.sluice.codec.uet.PdsHeader;
import io.sluice.codec.uet.PdsNack;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.codec.uet.PdsRudi;
import io.sluice.codec.uet.Ses;
import io.sluice.codec.uet.SesAtomic;
import io.sluice.codec.uet.SesDataResponse;
import io.sluice.codec.uet.SesMediumRequest;
import io.sluice.codec.uet.SesRendezvous;
import io.sluice.codec.uet.SesRequestHeader;
import io.sluice.codec.uet.SesResponse;
import io.sluice.codec.uet.SesResponseHeader;
import io.sluice.codec.uet.SesSmallDataResponse;
import io.sluice.codec.uet.SesSmallRequest;
import io.sluice.codec.uet.SesStandardRequest;
import io.sluice.codec.uet.Tss;
import io.sluice.codec.uet.UetCrc;

/** The fields of Ultra Ethernet, named as in the dissector of Wireshark's newer sources. */
final class UetFields {
    private static final int FLAGS = 1;
    private static final int SYN = 0x04;

    private UetFields() {}

    static void addTo(FieldTable table) {
        table.in("uet.", Layer.UET)
                .dec("pds.type", PdsHeader.TYPE_OFFSET, 1, 0xF8)
                .labels(Labels.PDS)
                .verdict("crc.status");
        table.in("uet.", Layer.UET_CRC).hex("crc", 0, UetCrc.LENGTH);
        tss(table.in("uet.tss.", Layer.TSS));
        table.in("uet.", Layer.TSS_CLEAR).dec("pds.type", PdsHeader.TYPE_OFFSET, 1, 0xF8);
        table.in("uet.tss.", Layer.TSS_ICV).bytes("icv", 0, TssCipher.TAG_LENGTH);
        prologue(table);
        delivery(table);
        acknowledgement(table);
        requests(table);
        responses(table);
        extensions(table);
    }

    private static void tss(FieldTable t) {
        int flags = Tss.FLAGS_OFFSET;
        t.flag("sp", flags, Tss.HAS_SOURCE).dec("an", flags, 1, Tss.ASSOCIATION).dec("sdi", Tss.DOMAIN_OFFSET, 3);
        t.dec("ssi", Tss.SOURCE_OFFSET, 4).when(flags, Tss.HAS_SOURCE, 1);
        t.hex("tsc", Tss.LENGTH - Long.BYTES, 8).when(flags, Tss.HAS_SOURCE, 0);
        t.hex("tsc", Tss.LENGTH_WITH_SOURCE - Long.BYTES, 8).when(flags, Tss.HAS_SOURCE, 1);
        t.derived("status", Format.DECIMAL, Derived.TSS_VERDICT).labels(Labels.VERDICT);
    }

    private static void prologue(FieldTable t) {
        int word = PdsHeader.NEXT_HEADER_OFFSET;
        t.in("uet.pds.", Layer.UDP).dec("entropy", Udp.SOURCE_PORT_OFFSET, 2).alias();
        t.when(Udp.DESTINATION_PORT_OFFSET, 2, 0xFFFF, Udp.PORT_UET, Udp.PORT_UET);
        t.in("uet.pds.", Layer.PDS_REQUEST, Layer.PDS_ACK, Layer.PDS_NACK, Layer.PDS_RUDI, Layer.PDS_UUD)
                .dec("nh", word, 2, 0x0780);
        t.in("uet.pds.", Layer.PDS_CONTROL).dec("ctl_type", word, 2, 0x0780).labels(Labels.CONTROL);
        t.flag("flags.isrod", PdsControl.ROD_OFFSET, 0x20);
        t.in("uet.pds.flags", Layer.PDS_REQUEST, Layer.PDS_ACK, Layer.PDS_NACK, Layer.PDS_RUDI, Layer.PDS_CONTROL);
        t.hex("", word, 2, 0x7F).flag(".retx", FLAGS, 0x10);
        t.in("uet.pds.flags.", Layer.PDS_ACK, Layer.PDS_NACK, Layer.PDS_RUDI).flag("m", FLAGS, 0x20);
        t.in("uet.pds.flags.", Layer.PDS_REQUEST, Layer.PDS_CONTROL)
                .flag("ar", FLAGS, 0x08)
                .flag("syn", FLAGS, SYN);
        t.in("uet.pds.flags.", Layer.PDS_ACK)
                .flag("p", PdsAck.PROBE_OFFSET, 0x08)
                .dec("req", PdsAck.REQUEST_OFFSET, 1, 0x06);
        t.in("uet.pds.flags.", Layer.PDS_NACK).flag("nt", PdsNack.RUDI_OFFSET, 0x08);
    }

    private static void delivery(FieldTable t) {
        t.in("uet.pds.", Layer.PDS_REQUEST).dec("clear_psn_offset", PdsRequest.CLEAR_PSN_OFFSET_OFFSET, 2);
        t.add("clear_psn", Format.DECIMAL, PdsRequest.PSN_OFFSET, 4, 0xFFFF_FFFFL, Derived.OFFSET_PSN);
        t.in("uet.pds.", Layer.PDS_REQUEST, Layer.PDS_CONTROL).dec("psn", PdsRequest.PSN_OFFSET, 4);
        t.dec("spdcid", PdsRequest.SOURCE_PDC_OFFSET, 2)
                .dec("dpdcid", PdsRequest.DESTINATION_PDC_OFFSET, 2)
                .when(FLAGS, SYN, 0);
        t.flag("pdc_mode_use_rsv", PdsRequest.USE_RESERVED_PDC_OFFSET, 0x80).when(FLAGS, SYN, 1);
        t.dec("psn_offset", PdsRequest.START_PSN_OFFSET_OFFSET, 2, 0xFFF).when(FLAGS, SYN, 1);
        t.in("uet.pds.cc_state.", Layer.PDS_REQUEST).dec("ccc_id", PdsRequest.CCC_ID_OFFSET, 1);
        t.hex("credit_target", PdsRequest.CREDIT_TARGET_OFFSET + 1, 3);
        t.in("uet.pds.", Layer.PDS_CONTROL).hex("ctrl_probe_opaque", PdsControl.PROBE_OPAQUE_OFFSET, 2);
        t.hex("ctrl_payload", PdsControl.PAYLOAD_OFFSET, 4);
        t.in("uet.pds.", Layer.PDS_RUDI).dec("rudi.pkt_id", PdsRudi.PACKET_ID_OFFSET, 4);
        t.in("uet.pds.nack.", Layer.PDS_NACK)
                .dec("code", PdsNack.CODE_OFFSET, 1)
                .labels(Labels.NACK);
        t.dec("vendor_code", PdsNack.VENDOR_CODE_OFFSET, 1).dec("psn", PdsNack.PSN_OFFSET, 4);
        t.dec("max_recv_psn_plus_1", PdsNack.PAYLOAD_OFFSET, 4).dec("ccx_type", PdsNack.CCX_TYPE_OFFSET, 1, 0xF0);
    }

    private static void acknowledgement(FieldTable t) {
        t.in("uet.pds.", Layer.PDS_ACK).dec("ack_psn_offset", PdsAck.ACK_PSN_OFFSET_OFFSET, 2);
        t.add("ack_psn", Format.DECIMAL, PdsAck.CUMULATIVE_PSN_OFFSET, 4, 0xFFFF_FFFFL, Derived.OFFSET_PSN)
                .when(FLAGS, 0x08, 0);
        t.dec("cack_psn", PdsAck.CUMULATIVE_PSN_OFFSET, 4);
        t.in("uet.pds.", Layer.PDS_ACK, Layer.PDS_NACK)
                .dec("spdcid", PdsAck.SOURCE_PDC_OFFSET, 2)
                .dec("dpdcid", PdsAck.DESTINATION_PDC_OFFSET, 2);
        t.in("uet.pds.ack.", Layer.PDS_ACK)
                .dec("cc_type", PdsAck.CC_TYPE_OFFSET, 1, 0xF0)
                .dec("cc_flags", PdsAck.CC_FLAGS_OFFSET, 1, 0x0F);
        t.dec("mpr", PdsAck.MAX_PSN_RANGE_OFFSET, 1).dec("sack_offset", PdsAck.SACK_PSN_OFFSET_OFFSET, 2);
        t.hex("sack_bitmap", PdsAck.SACK_BITMAP_OFFSET, 8);
        String state = "uet.pds.ack.cc_state.";
        t.in(state, Layer.NSCC_STATE)
                .dec("service_time", PdsAck.SERVICE_TIME_OFFSET, 2)
                .flag("rc", PdsAck.RESTORE_WINDOW_OFFSET, 0x80);
        t.dec("rcv_cwnd_pend", PdsAck.WINDOW_PENALTY_OFFSET, 1, 0x7F)
                .dec("rcvd_bytes", PdsAck.RECEIVED_BYTES_OFFSET, 3);
        t.in(state, Layer.CREDIT_STATE).dec("credit", PdsAck.CREDIT_OFFSET, 3);
        t.in(state, Layer.NSCC_STATE, Layer.CREDIT_STATE).dec("ooo_count", PdsAck.OUT_OF_ORDER_COUNT_OFFSET, 2);
    }

    private static void requests(FieldTable t) {
        int som = SesRequestHeader.START_OF_MESSAGE_OFFSET;
        request(t.in("uet.ses.std.", Layer.SES_STANDARD), "", "index_generation");
        t.dec("message_id", SesStandardRequest.MESSAGE_ID_OFFSET, 2)
                .dec("buffer_offset", SesStandardRequest.BUFFER_OFFSET_OFFSET, 8);
        t.hex("restart_token", SesStandardRequest.INITIATOR_RESTART_TOKEN_OFFSET, 8)
                .when(0, 0x3F, Ses.DEFERRABLE_SEND);
        t.hex("restart_token", SesStandardRequest.INITIATOR_RESTART_TOKEN_OFFSET, 8)
                .when(0, 0x3F, Ses.DEFERRABLE_TAGGED_SEND);
        t.hex("initiator", SesStandardRequest.INITIATOR_OFFSET, 4)
                .hex("mem_key_match_bits", SesStandardRequest.MATCH_BITS_OFFSET, 8);
        t.hex("header_data", SesStandardRequest.HEADER_DATA_OFFSET, 8).when(som, 0x01, 1);
        t.dec("payload_length", SesStandardRequest.PAYLOAD_LENGTH_OFFSET, 2, 0x3FFF)
                .when(som, 0x01, 0);
        t.dec("message_offset", SesStandardRequest.MESSAGE_OFFSET_OFFSET, 4).when(som, 0x01, 0);
        t.dec("request_length", SesStandardRequest.REQUEST_LENGTH_OFFSET, 4);
        request(t.in("uet.ses.med_req.", Layer.SES_MEDIUM), "flags.", "resource_index_generation");
        t.dec("req_length", SesMediumRequest.REQUEST_LENGTH_OFFSET, 2, 0x3FFF);
        t.dec("buffer_offset", SesMediumRequest.BUFFER_OFFSET_OFFSET, 8).when(FLAGS, 0x04, 0);
        t.dec("header_data", SesMediumRequest.HEADER_DATA_OFFSET, 8).when(FLAGS, 0x04, 1);
        t.hex("initiator", SesMediumRequest.INITIATOR_OFFSET, 4)
                .hex("mem_key_match_bits", SesMediumRequest.MATCH_BITS_OFFSET, 8);
        request(t.in("uet.ses.small_req.", Layer.SES_SMALL), "flags.", "index_generation");
        t.dec("req_length", SesSmallRequest.REQUEST_LENGTH_OFFSET, 2, 0x3FFF)
                .dec("buffer_offset", SesSmallRequest.BUFFER_OFFSET_OFFSET, 8);
    }

    /** What all requests begin with. Wireshark's names for it vary by form. */
    private static void request(FieldTable t, String flags, String generation) {
        t.dec("opcode", SesRequestHeader.OPCODE_OFFSET, 1, 0x3F).labels(Labels.SES);
        t.dec(flags.concat("ver"), FLAGS, 1, 0xC0)
                .flag(flags.concat("dc"), FLAGS, 0x20)
                .flag(flags.concat("ie"), FLAGS, 0x10);
        t.flag(flags.concat("rel"), FLAGS, 0x08)
                .flag(flags.concat("hd"), FLAGS, 0x04)
                .flag("eom", FLAGS, 0x02)
                .flag("som", FLAGS, 0x01);
        t.dec(generation, SesRequestHeader.GENERATION_OFFSET, 1).dec("job_id", SesRequestHeader.JOB_ID_OFFSET + 1, 3);
        t.dec("pidonfep", SesRequestHeader.PID_ON_FEP_OFFSET, 2, 0xFFF)
                .dec("resource_index", SesRequestHeader.RESOURCE_INDEX_OFFSET, 2, 0xFFF);
    }

    private static void responses(FieldTable t) {
        String prefix = "uet.ses.rsp.";
        t.in(prefix, Layer.SES_RESPONSE, Layer.SES_DATA_RESPONSE, Layer.SES_SMALL_DATA_RESPONSE);
        t.dec("list", SesResponseHeader.LIST_OFFSET, 1, 0xC0).dec("opcode", SesResponseHeader.OPCODE_OFFSET, 1, 0x3F);
        t.dec("ver", SesResponseHeader.VERSION_OFFSET, 1, 0xC0)
                .dec("return_code", SesResponseHeader.RETURN_CODE_OFFSET, 1, 0x3F);
        t.dec("job_id", SesResponseHeader.JOB_ID_OFFSET + 1, 3);
        t.in(prefix, Layer.SES_RESPONSE).dec("message_id", SesResponse.MESSAGE_ID_OFFSET, 2);
        t.dec("resource_index_gen", SesResponse.GENERATION_OFFSET, 1)
                .dec("mod_length", SesResponse.MODIFIED_LENGTH_OFFSET, 4);
        t.in(prefix, Layer.SES_DATA_RESPONSE).dec("message_id", SesDataResponse.MESSAGE_ID_OFFSET, 2);
        t.dec("read_req_message_id", SesDataResponse.READ_REQUEST_MESSAGE_ID_OFFSET, 2);
        t.dec("payload_length", SesDataResponse.PAYLOAD_LENGTH_OFFSET, 2, 0x3FFF);
        t.dec("mod_length", SesDataResponse.MODIFIED_LENGTH_OFFSET, 4)
                .dec("message_offset", SesDataResponse.MESSAGE_OFFSET_OFFSET, 4);
        t.in(prefix, Layer.SES_SMALL_DATA_RESPONSE)
                .dec("payload_length", SesSmallDataResponse.PAYLOAD_LENGTH_OFFSET, 2, 0x3FFF);
        t.dec("original_request_psn", SesSmallDataResponse.ORIGINAL_REQUEST_PSN_OFFSET, 4);
    }

    private static void extensions(FieldTable t) {
        atomic(t.in("uet.ses.atomic_op_ext_hdr.", Layer.SES_ATOMIC));
        atomic(t.in("uet.ses.comp_swap_ext_hdr.", Layer.SES_COMPARE_SWAP));
        t.bytes("comp_value", SesAtomic.COMPARE_OFFSET, 16).bytes("swap_value", SesAtomic.SWAP_OFFSET, 16);
        t.in("uet.ses.rendv_ext_hdr.", Layer.SES_RENDEZVOUS).dec("eager_length", SesRendezvous.EAGER_LENGTH_OFFSET, 4);
        t.dec("read_index_generation", SesRendezvous.GENERATION_OFFSET, 1)
                .dec("read_pid_on_fep", SesRendezvous.PID_ON_FEP_OFFSET, 4, 0xFF_F000);
        t.dec("read_resource_index", SesRendezvous.RESOURCE_INDEX_OFFSET, 2, 0xFFF);
        t.hex("read_offset", SesRendezvous.READ_OFFSET_OFFSET, 8)
                .hex("read_match_bits", SesRendezvous.READ_MEMORY_KEY_OFFSET, 8);
    }

    private static void atomic(FieldTable t) {
        t.dec("atomic_opcode", SesAtomic.OPCODE_OFFSET, 1).dec("atomic_data_type", SesAtomic.DATATYPE_OFFSET, 1);
        t.dec("sem_ctl", SesAtomic.SEMANTIC_CONTROL_OFFSET, 1);
    }
}
