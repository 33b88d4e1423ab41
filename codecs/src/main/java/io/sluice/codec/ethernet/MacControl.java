package io.sluice.codec.ethernet;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.sluice.codec.Header;
import org.agrona.MutableDirectBuffer;

/**
 * PAUSE (IEEE 802.3 annex 31B) and PFC (annex 31D), from the opcode on.
 *
 * <pre>
 * PAUSE  0 | opcode 0x0001:16 | quanta:16 |
 * PFC    0 | opcode 0x0101:16 | reserved:8 | enabled priorities:8 |
 *        4 | quanta:16 for each of eight priorities, 0 first |
 * </pre>
 */
public final class MacControl extends Header {
    public static final int PAUSE_LENGTH = 4;
    public static final int PFC_LENGTH = 20;
    public static final int FRAME_LENGTH = Ethernet.MIN_FRAME_LENGTH;

    public static final long DESTINATION = 0x0180_C200_0001L;

    public static final int PAUSE = 0x0001;
    public static final int PFC = 0x0101;
    public static final int PRIORITIES = 8;
    public static final int MAX_QUANTA = 0xFFFF;

    /** A quantum is the time that this many bits take on the link. */
    public static final int QUANTUM_BITS = 512;

    public static final int OPCODE_OFFSET = 0;
    public static final int PAUSE_QUANTA_OFFSET = 2;
    public static final int ENABLED_OFFSET = 3;
    public static final int QUANTA_OFFSET = 4;

    public MacControl() {
        super(PAUSE_LENGTH);
    }

    /** Writes a whole PAUSE frame of {@link #FRAME_LENGTH} bytes, and wraps it. */
    public MacControl writePauseFrame(MutableDirectBuffer buffer, int frameOffset, long sourceMac, int quanta) {
        return writeFrame(buffer, frameOffset, sourceMac).opcode(PAUSE).pauseQuanta(quanta);
    }

    /** Writes a whole PFC frame of {@link #FRAME_LENGTH} bytes that names no priority yet, and wraps it for {@link #pause}. */
    public MacControl writePfcFrame(MutableDirectBuffer buffer, int frameOffset, long sourceMac) {
        return writeFrame(buffer, frameOffset, sourceMac).opcode(PFC);
    }

    /** Enables a priority in a PFC frame and sets its time. Zero quanta resume it. */
    public MacControl pause(int priority, int quanta) {
        return enabled(enabled() | (1 << priority)).quanta(priority, quanta);
    }

    @Override
    public int length() {
        return opcode() == PFC ? PFC_LENGTH : PAUSE_LENGTH;
    }

    public int opcode() {
        return u16(OPCODE_OFFSET);
    }

    public MacControl opcode(int value) {
        put16(OPCODE_OFFSET, value);
        return this;
    }

    /** The time of a PAUSE frame. */
    public int pauseQuanta() {
        return u16(PAUSE_QUANTA_OFFSET);
    }

    public MacControl pauseQuanta(int value) {
        put16(PAUSE_QUANTA_OFFSET, value);
        return this;
    }

    /** The priorities that a PFC frame speaks of: bit n for priority n. */
    public int enabled() {
        return u8(ENABLED_OFFSET);
    }

    public MacControl enabled(int value) {
        put8(ENABLED_OFFSET, value);
        return this;
    }

    public boolean isEnabled(int priority) {
        return flag(ENABLED_OFFSET, 1 << priority);
    }

    /** A priority's time in a PFC frame. */
    public int quanta(int priority) {
        return u16(QUANTA_OFFSET + priority * Short.BYTES);
    }

    public MacControl quanta(int priority, int value) {
        put16(QUANTA_OFFSET + priority * Short.BYTES, value);
        return this;
    }

    private MacControl writeFrame(MutableDirectBuffer buffer, int frameOffset, long sourceMac) {
        buffer.setMemory(frameOffset, FRAME_LENGTH, (byte) 0);
        MacAddress.put(buffer, frameOffset + Ethernet.DESTINATION_OFFSET, DESTINATION);
        MacAddress.put(buffer, frameOffset + Ethernet.SOURCE_OFFSET, sourceMac);
        buffer.putShort(frameOffset + Ethernet.ETHER_TYPE_OFFSET, (short) Ethernet.TYPE_MAC_CONTROL, BIG_ENDIAN);
        wrap(buffer, frameOffset + Ethernet.LENGTH, frameOffset + FRAME_LENGTH);
        return this;
    }
}
