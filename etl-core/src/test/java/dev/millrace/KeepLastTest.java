package dev.millrace;

import static dev.millrace.Transforms.keepLast;
import static dev.millrace.testing.Tables.assertThat;
import static dev.millrace.testing.Tables.row;
import static dev.millrace.testing.Tables.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.BatchTable;
import dev.millrace.testing.DuckDb;
import dev.millrace.testing.Outcome;
import dev.millrace.testing.RandomTable;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class KeepLastTest {
    @Test
    void keepsTheLastRowOfEachKeyInItsPlace() {
        Pipeline changes = table("id,state", row(1, "new"), row(2, "new"), row(1, null), row(3, "new"))
                .transform(keepLast("id"));

        assertThat(changes).hasRows(row(2, "new"), row(1, null), row(3, "new"));
        assertThat(Outcome.figures(changes, "keepLast").rowsFiltered()).isEqualTo(1);
    }

    @Test
    void spillsPastItsBudget() {
        BatchTable changes = new BatchTable(
                Schema.of(Column.of("id", Type.INTEGER)), 30_000, 1000, number -> List.of(number * 31L % 20_011));

        Outcome.assertSameWhenSpilt(changes.transform(keepLast("id")), 100_000);
    }

    @Property(tries = 25, seed = "3")
    void agreesWithDuckDb(@ForAll long seed) {
        RandomTable table = new RandomTable(seed);
        String[] keys = table.someColumns(1);

        DuckDb.assertAgrees(
                table.transform(keepLast(keys)),
                "select * from t0 where id in (select max(id) from t0 group by " + String.join(", ", keys)
                        + ") order by id",
                table);
    }

    @Property(tries = 50, seed = "4")
    void spillingChangesNothing(@ForAll long seed) {
        RandomTable table = new RandomTable(seed);

        table.assertSameWhenSpilt(keepLast(table.someColumns(0)));
    }
}
