package io.sluice.live.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.config.SwitchConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a reader and a rerun make of a journal. */
final class Reading {
    final List<Gap> gaps = new ArrayList<>();
    final List<String> damage = new ArrayList<>();
    final List<Rerun.Finding> findings = new ArrayList<>();
    final Rerun rerun;
    final boolean fromStart;
    long frames;
    long lastWallNs;
    String end;

    Reading(Path directory) throws IOException {
        this(directory, Recording.CONFIG);
    }

    Reading(Path directory, SwitchConfig config) throws IOException {
        rerun = new Rerun(_ -> config);
        try (var reader = new JournalReader(directory)) {
            while (reader.next()) {
                Optional.ofNullable(rerun.step(reader)).ifPresent(findings::add);
                lastWallNs = reader.wallNs();
                switch (reader.event()) {
                    case FRAME -> frames++;
                    case GAP -> gaps.add(reader.gap());
                    case DAMAGE -> damage.add(reader.text());
                    case END -> end = reader.text();
                    default -> {}
                }
            }
            fromStart = reader.startsAtBeginning();
        }
    }

    /** Fails unless there are decisions, and each is made again. */
    Reading replays() {
        assertThat(findings).isEmpty();
        assertThat(damage).isEmpty();
        assertThat(rerun.unchecked()).isZero();
        assertThat(rerun.confirmed()).isPositive();
        return this;
    }
}
