package io.sluice.congestion.ecn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sluice.congestion.random.SeededRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MarkingCurveTest {
    @ParameterizedTest
    @CsvSource({"5000, 0", "102500, 0.1", "200000, 0.2", "200001, 1"})
    void marksWithThePapersProbability(long queueBytes, double probability) {
        var curve = new MarkingCurve(5_000, 200_000, 0.2);
        var random = new SeededRandom(1);
        long marks = IntStream.range(0, 100_000)
                .filter(i -> curve.marks(queueBytes, random))
                .count();
        assertThat(marks / 1e5).isCloseTo(probability, within(0.004));
    }
}
