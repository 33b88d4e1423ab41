package io.sluice.codec.capture;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import org.agrona.MutableDirectBuffer;

/**
 * Classic pcap.
 *
 * <pre>
 * file    0 magic | 4 major:16 | 6 minor:16 | 8 unused:64 | 16 snap length | 20 link type, in the low 16 bits
 * record  0 seconds | 4 fraction | 8 stored length | 12 wire length | 16 frame
 * </pre>
 */
final class PcapReader extends CaptureReader {
    private final CaptureInterface only;
    private final long nanosPerTick;

    PcapReader(CaptureInput input) throws IOException {
        super(input);
        input.require(Pcap.FILE_HEADER_LENGTH, "its header");
        input.order(Pcap.isMagic(input.i32(0, LITTLE_ENDIAN)) ? LITTLE_ENDIAN : BIG_ENDIAN);
        if (input.u16(4) != Pcap.MAJOR_VERSION) {
            throw input.damaged("pcap version " + input.u16(4) + "." + input.u16(6) + " is not supported");
        }
        TimeResolution resolution =
                input.i32(0) == Pcap.NANOSECOND_MAGIC ? TimeResolution.NANOSECONDS : TimeResolution.MICROSECONDS;
        int linkType = input.i32(20) & 0xFFFF;
        boolean hasFcs = input.i32(20) - linkType == Pcap.FOUR_BYTE_FCS;
        only = new CaptureInterface(0, "", linkType, input.snapLength(16), resolution, 0, hasFcs);
        if (input.changes() == CaptureCopy.Changes.FCS_REMOVED) {
            input.put32(20, linkType);
        }
        expect(only);
        nanosPerTick = resolution.toNanos(1);
        input.advance(Pcap.FILE_HEADER_LENGTH);
    }

    @Override
    boolean readFrame() throws IOException {
        if (!input.fill(1)) {
            return false;
        }
        input.require(Pcap.RECORD_HEADER_LENGTH, "a frame");
        long stored = input.u32(8);
        if (stored > MAX_RECORD_LENGTH - Pcap.RECORD_HEADER_LENGTH) {
            throw input.damaged(
                    "frame " + (frameNumber() + 1) + " claims " + stored + " bytes, over the limit of 16 MiB");
        }
        int length = Pcap.RECORD_HEADER_LENGTH + (int) stored;
        input.require(length, "a frame");
        long time = input.u32(0) * TimeResolution.NANOS_PER_SECOND + input.u32(4) * nanosPerTick;
        found(only, length, Pcap.RECORD_HEADER_LENGTH, (int) stored, input.i32(12), time);
        return true;
    }

    @Override
    int beginRecord(MutableDirectBuffer record, int stored, int wire) {
        record.putLong(0, input.i64(0), input.order());
        record.putInt(8, stored, input.order());
        record.putInt(12, wire, input.order());
        return Pcap.RECORD_HEADER_LENGTH;
    }

    @Override
    int endRecord(MutableDirectBuffer record, int length) {
        return length;
    }
}
