package io.sluice.tools.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class OutcomeTest {
    @Test
    void jainsIndexRunsFromOneOverNToOne() {
        assertThat(Outcome.jain(List.of(5L, 5L, 5L, 5L))).isEqualTo(1);
        assertThat(Outcome.jain(List.of(9L, 0L, 0L, 0L))).isEqualTo(0.25);
    }
}
