package io.sluice.tools.nic.conform.script;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.AtomicEth;
import io.sluice.codec.roce.Extension;
import io.sluice.codec.roce.ImmDt;
import io.sluice.codec.roce.Opcode;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Arrays;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A packet that the tester may send, more than once. A field is used if the opcode has its header.
 *
 * @param operand what an atomic adds or swaps in, or the immediate data
 * @param msn of a response, its own; of a request, the one that its ACK should have
 */
@RecordBuilder
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Draft(
        int opcode,
        int psn,
        boolean ackRequest,
        long address,
        int key,
        int dmaLength,
        long operand,
        long compare,
        int syndrome,
        int msn,
        byte[] payload,
        boolean marked,
        boolean corrupted)
        implements DraftBuilder.With {
    private static final int MOST_OVERHEAD = 160;

    static Draft of(int opcode, int psn, int msn) {
        return new Draft(opcode, psn, false, 0, 0, 0, 0, 0, Aeth.NO_CREDIT_INFORMATION, msn, new byte[0], false, false);
    }

    byte[] build(Envelope envelope, int destinationQp) {
        UnsafeBuffer buffer = new UnsafeBuffer(new byte[MOST_OVERHEAD + payload.length]);
        FrameBuilder builder = new FrameBuilder();
        builder.roce(buffer, 0, envelope, opcode, payload.length)
                .destinationQp(destinationQp)
                .psn(psn)
                .ackRequest(ackRequest);
        extend(builder);
        buffer.putBytes(builder.payloadOffset(), payload);
        int length = builder.finish();
        if (marked) {
            int dscp = TrafficClass.dscp(TrafficClass.get(buffer, 0, builder.layout()));
            TrafficClass.set(buffer, 0, builder.layout(), TrafficClass.of(dscp, TrafficClass.CE));
        }
        byte[] frame = Arrays.copyOf(buffer.byteArray(), length);
        if (corrupted) {
            frame[payload.length > 0 ? builder.payloadOffset() : length - 1] ^= 1;
        }
        return frame;
    }

    private void extend(FrameBuilder builder) {
        if (has(Extension.RETH)) {
            builder.reth().virtualAddress(address).remoteKey(key).dmaLength(dmaLength);
        }
        if (has(Extension.ATOMIC_ETH)) {
            builder.extension(new AtomicEth(), Extension.ATOMIC_ETH)
                    .virtualAddress(address)
                    .remoteKey(key)
                    .swapOrAdd(operand)
                    .compare(compare);
        }
        if (has(Extension.AETH)) {
            builder.aeth().syndrome(syndrome).msn(msn);
        }
        if (has(Extension.IMM_DT)) {
            builder.extension(new ImmDt(), Extension.IMM_DT).data((int) operand);
        }
    }

    private boolean has(Extension extension) {
        return Opcode.offset(opcode, extension) != Opcode.ABSENT;
    }
}
