package io.sluice.codec.field;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

final class TextBufferTest {
    @Test
    void numbersPrintAsInTheJdk() {
        LongStream powers = LongStream.concat(
                LongStream.iterate(1, power -> power * 10).limit(20),
                LongStream.range(0, 64).map(bit -> 1L << bit));
        LongStream.concat(
                        powers.flatMap(power -> LongStream.of(power - 1, power, -power)),
                        new SplittableRandom(1).longs(5_000).map(any -> any >>> (any & 63)))
                .forEach(value -> {
                    assertThat(new TextBuffer().decimal(value)).hasToString(Long.toUnsignedString(value));
                    assertThat(new TextBuffer().seconds(value, 9))
                            .hasToString(BigDecimal.valueOf(value, 9).toPlainString());
                });
    }
}
