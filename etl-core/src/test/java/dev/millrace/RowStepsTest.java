package dev.millrace;

import static dev.millrace.Transforms.*;
import static dev.millrace.testing.Tables.*;
import static dev.millrace.testing.Tables.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowStepsTest {
    private final Pipeline films = table("id,title", row(1, "Heat"), row(2, "Big"), row(3, null));

    @Test
    void filterKeepsOrder() {
        assertThat(films.transform(filter(r -> r.getLong("id") != 2))).hasRows(row(1, "Heat"), row(3, null));
    }

    @Test
    void filterSeesColumnsThatAreDroppedLater() {
        assertThat(films.transform(filter(r -> !r.isNull("title")), select("id")))
                .hasRows(row(1), row(2));
    }

    @Test
    void aLambdaThatThrowsNamesItsRow() {
        assertThat(films.transform(filter(r -> r.getString("title").isEmpty())))
                .failsWith("line 3", "filter", "NullPointerException");
    }

    @Test
    void checkNamesItsRule() {
        assertThat(films.transform(check("has a title", r -> !r.isNull("title"))))
                .failsWith("line 3", "has a title");
    }

    @Test
    void limitKeepsTheFirstRows() {
        assertThat(films.transform(limit(2))).hasRows(row(1, "Heat"), row(2, "Big"));
        assertThat(films.transform(limit(0))).hasRows();
    }

    @Test
    void explodeTypesItsItemsAndKeepsRowsWithoutAny() {
        assertThat(table(
                                "id,sizes,shop",
                                row(1, List.of(38, 40), "a"),
                                row(2, List.of(), "b"),
                                row(3, 44, "c"),
                                row(4, null, "d"))
                        .transform(explode("sizes")))
                .hasTypes(Type.INTEGER, Type.INTEGER, Type.TEXT)
                .hasRows(row(1, 38, "a"), row(1, 40, "a"), row(2, null, "b"), row(3, 44, "c"), row(4, null, "d"));
    }

    @Test
    void explodeSpansBatches() {
        List<Integer> items = IntStream.range(0, 10_000).boxed().toList();
        List<Record> rows = table("id,n", row(1, items), row(2, items))
                .transform(explode("n"))
                .toList();
        assertThat(rows).hasSize(20_000);
        assertThat(rows.get(14_321).toMap()).isEqualTo(Map.of("id", 2L, "n", 4321L));
    }

    @Test
    void unpivotWidensItsValues() {
        assertThat(table("shop,jan,feb", row("a", 1, decimal("2.5")), row("b", null, decimal("4")))
                        .transform(unpivot("jan", "feb").as("month", "sales")))
                .hasColumns("shop", "month", "sales")
                .hasRows(
                        row("a", "jan", decimal("1")),
                        row("a", "feb", decimal("2.5")),
                        row("b", "jan", null),
                        row("b", "feb", decimal("4")));
    }

    @Test
    void unionMatchesNamesLooselyAndAgreesTypes() {
        assertThat(Pipeline.from(table("id,Code", row(1, 7)), table(" code,ID", row("x", decimal("2.5")))))
                .hasColumns("id", "Code")
                .hasRows(row(decimal("1"), "7"), row(decimal("2.5"), "x"));
    }

    @Test
    void unionTakesADifferenceOnBothSidesForARename() {
        Pipeline both = Pipeline.from(
                table(Schema.of(Column.of("id", Type.INTEGER), Column.of("cost", Type.INTEGER)), row(1, 5)),
                table(Schema.of(Column.of("id", Type.INTEGER), Column.of("price", Type.INTEGER)), row(2, 6)));
        assertThat(both).failsWith("cost", "price", "allowMissingColumns()");
        assertThat(both.allowMissingColumns()).hasRows(row(1, 5, null), row(2, null, 6));
    }

    @Test
    void unionKeepsApartWhatOneTableKeepsApart() {
        assertThat(Pipeline.from(table("name", row("a")), table("Name,name", row("B", "b"))))
                .hasColumns("name", "Name")
                .hasRows(row("a", null), row("b", "B"));
    }
}
