package io.sluice.tools.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantityTest {
    @ParameterizedTest
    @CsvSource({
        "100Gbps,100000000000",
        "1.6 Tbit/s,1600000000000",
        "25G,25000000000",
        "100MBPS,100000000",
        "1e3kbps,1000000",
        ".5mbit,500000"
    })
    void readsRates(String text, long bps) {
        assertThat(Quantity.RATE.parse(text)).isEqualTo(bps);
    }

    @ParameterizedTest
    @CsvSource({"200KB,200000", "200kb,200000", "4MiB,4194304", "4mib,4194304", "22.4KB,22400", "1_024B,1024", "0,0"})
    void readsSizes(String text, long bytes) {
        assertThat(Quantity.SIZE.parse(text)).isEqualTo(bytes);
    }

    @Test
    void exactTextReadsBack() {
        SplittableRandom random = new SplittableRandom(1);
        for (Quantity quantity : List.of(Quantity.RATE, Quantity.SIZE, Quantity.DURATION)) {
            for (int round = 0; round < 500; round++) {
                long amount = random.nextLong() >>> random.nextInt(1, 64);
                assertThat(quantity.parse(quantity.exact(amount))).isEqualTo(amount);
                assertThat(quantity.exact(amount)).matches(quantity.pattern());
            }
        }
    }

    @Test
    void writesForPeople() {
        assertThat(Quantity.SIZE.exact(16 << 20)).isEqualTo("16MiB");
        assertThat(Quantity.SIZE.rounded(6_278_722)).isEqualTo("6.28MB");
        assertThat(Quantity.DURATION.exact(55_000_000)).isEqualTo("55us");
    }
}
