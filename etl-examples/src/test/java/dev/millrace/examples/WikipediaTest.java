package dev.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Record;
import dev.millrace.examples.movies.*;
import dev.millrace.examples.movies.Dollars;
import dev.millrace.examples.movies.RunningTime;
import dev.millrace.examples.movies.Wikipedia;
import dev.millrace.formats.Sources;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WikipediaTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "$8.2 million|8200000",
                "$621.000|621000",
                "$10–12 million [3]|12000000",
                "US$1.5 Billion|1500000000",
                "$1,250,000[4] (est.)|1250000",
                "£2 million|"
            })
    void dollarsAreExact(String text, BigDecimal amount) {
        assertThat(Dollars.parse(List.of(text))).isEqualTo(amount);
    }

    @ParameterizedTest
    @CsvSource({"95 Minutes,95", "1 hr 35,95", "2 hours,120", "unknown,"})
    void runningTimesAreMinutes(String text, Long minutes) {
        assertThat(RunningTime.minutes(List.of(text))).isEqualTo(minutes);
    }

    @Test
    void theRealInfoboxesGiveTheKnownCounts() {
        List<Record> films = Wikipedia.films(Sources.json(Job.realData("movies/wikipedia-movies.json")))
                .toList();

        assertThat(films).hasSize(7033).anyMatch(film -> film.get("imdb_id").equals("tt0457939"));
        assertThat(films.get(0).schema().size()).isEqualTo(21);
        assertThat(Stream.of("box_office", "budget", "running_time")
                        .map(column -> films.stream()
                                .filter(film -> !film.isNull(column))
                                .count()))
                .containsExactly(5466L, 4706L, 6889L);
        assertThat(films).allMatch(film -> film.get("director") instanceof List);
    }
}
