package dev.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.jdbc.testing.Server;
import dev.millrace.jdbc.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class UsedCarsEtlTest {
    private static final String CARS = "select car_model, year_of_manufacture, price, fuel_id, fuel_type"
            + " from UsedCars c join FuelType f on f.id = c.fuel_id";

    @TempDir
    Path folder;

    private Job load(String url, Path source) {
        return Job.run(new UsedCarsEtl(), "--source", source, "--db", url, "--log", folder.resolve("etl.log"));
    }

    @ParameterizedTest
    @EnumSource
    void theRealFilesGiveTheExpectedTablesOnEachRun(Server server) {
        try (TestDatabase database = server.create(folder)) {
            for (String source : List.of("datasource.zip", "datasource")) {
                load(database.url(), Job.realData("used-cars/" + source)).succeeds();

                assertThat(Job.rows(database.url(), CARS))
                        .hasSize(90)
                        .containsExactlyInAnyOrderElementsOf(Job.rows(Job.expected("used_cars.csv")));
                assertThat(Job.rows(database.url(), "select * from FuelType order by id"))
                        .isEqualTo(Job.rows(Job.expected("fuel_types.csv")));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSecondRunIsTheSameAndAFailedOneChangesNothing(Server server) throws IOException {
        Path source = Job.copyOfSamples("used-cars", folder);
        try (TestDatabase database = server.create(folder)) {
            assertThat(load(database.url(), source).succeeds().out())
                    .contains("ETL Done Successfully", "marten gt", "Petrol");
            load(database.url(), source).succeeds();
            List<String> cars = Job.rows(database.url(), CARS);
            assertThat(cars)
                    .hasSize(9)
                    .contains("900|2004|780.13|1|Petrol", "heron|2018|8000|1|Petrol", "lynx|2021|21500|4|Electric");

            Files.writeString(
                    source.resolve("dealer-d.csv"),
                    "car_model,year_of_manufacture,price,fuel\nvole,2020,1,Steam\nvole,2020,12.5O,Petrol\n");
            load(database.url(), source).failsWith("dealer-d.csv, line 3", "price", "12.5O", "Nothing was loaded");
            load(database.url(), folder.resolve("nowhere.zip")).failsWith("nowhere.zip");

            assertThat(Job.rows(database.url(), CARS)).containsExactlyInAnyOrderElementsOf(cars);
            assertThat(Job.rows(database.url(), "select count(*) from FuelType"))
                    .containsExactly("4");
            assertThat(Files.readAllLines(folder.resolve("etl.log")))
                    .anyMatch(line -> line.startsWith("Load Phase Ended\t"))
                    .anyMatch(line -> line.startsWith("ETL Process Failed") && line.contains("12.5O"));
        }
    }

    @Test
    void aDatabaseThatRefusesIsLoggedWithoutItsPassword() throws IOException {
        String url = "jdbc:h2:" + folder.resolve("locked") + ";USER=sa;PASSWORD=";
        load(url + "right", Job.SAMPLES.resolve("used-cars")).succeeds();

        Job refused = load(url + "hunter2", Job.SAMPLES.resolve("used-cars"));

        refused.failsWith("locked");
        assertThat(refused.err()).doesNotContain("hunter2");
        assertThat(Files.readString(folder.resolve("etl.log")))
                .contains("ETL Process Failed")
                .doesNotContain("hunter2");
    }
}
