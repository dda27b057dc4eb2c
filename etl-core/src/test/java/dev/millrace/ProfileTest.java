package dev.millrace;

import static dev.millrace.Aggregates.count;
import static dev.millrace.Aggregates.countDistinct;
import static dev.millrace.Aggregates.max;
import static dev.millrace.Aggregates.min;
import static dev.millrace.Transforms.drop;
import static dev.millrace.Transforms.groupBy;
import static dev.millrace.Transforms.limit;
import static dev.millrace.testing.Tables.assertThat;
import static dev.millrace.testing.Tables.decimal;
import static dev.millrace.testing.Tables.row;
import static dev.millrace.testing.Tables.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.BatchTable;
import dev.millrace.testing.RandomTable;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ProfileTest {
    private final Pipeline cars = table(
            "model,price,note",
            row("swift", decimal("4.50"), null),
            row("ciaz", decimal("12.00"), null),
            row("swift", null, null));

    @Test
    void printsAsATable() {
        assertThat(cars.transform(drop("note")).profile().toString()).isEqualTo("""
                column  type     nulls  distinct  minimum  maximum
                ------  -------  -----  --------  -------  -------
                model   TEXT         0         2  ciaz     swift
                price   DECIMAL      1         2  4.50     12.00
                3 rows
                """);
    }

    @Test
    void aColumnWithNoValuesHasNoExtremes() {
        assertThat(cars.profile().column("NOTE"))
                .isEqualTo(new Profile.ColumnFigures(Column.of("note", Type.TEXT), 3, 0, null, null));
    }

    @Test
    void aTableWithNoRowsStillHasItsColumns() {
        Profile profile = cars.transform(limit(0)).profile();

        assertThat(profile.rows()).isZero();
        assertThat(profile.columns())
                .map(Profile.ColumnFigures::column)
                .isEqualTo(cars.schema().columns());
    }

    @Test
    void readsTheSourceOnceAndIsExactUnderAnyBudget() {
        Schema schema = Schema.of(Column.of("a", Type.INTEGER), Column.of("b", Type.INTEGER));
        BatchTable source = new BatchTable(schema, 30_000, 1000, number -> List.of((long) number, number % 777L));

        assertThat(source.transform().memoryBudget(1).profile().columns())
                .containsExactly(
                        new Profile.ColumnFigures(schema.column(0), 0, 30_000, 0L, 29_999L),
                        new Profile.ColumnFigures(schema.column(1), 0, 777, 0L, 776L));
        assertThat(source.reads()).hasSize(1);
    }

    @Property(tries = 15, seed = "14")
    void agreesWithTheAggregates(@ForAll long seed) {
        Pipeline rows = new RandomTable(seed).transform();
        Profile profile = rows.memoryBudget(1).profile();

        assertThat(profile.columns()).hasSameSizeAs(RandomTable.SCHEMA.columns());
        for (Profile.ColumnFigures figures : profile.columns()) {
            String name = figures.column().name();
            assertThat(rows.transform(groupBy().aggregate(count(name), countDistinct(name), min(name), max(name))))
                    .hasRows(row(
                            profile.rows() - figures.nulls(),
                            figures.distinct(),
                            figures.minimum(),
                            figures.maximum()));
        }
    }
}
