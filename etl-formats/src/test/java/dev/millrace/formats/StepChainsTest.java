package dev.millrace.formats;

import static dev.millrace.Aggregates.count;
import static dev.millrace.Aggregates.first;
import static dev.millrace.Aggregates.max;
import static dev.millrace.Aggregates.sum;
import static dev.millrace.Transforms.addOrigin;
import static dev.millrace.Transforms.cast;
import static dev.millrace.Transforms.check;
import static dev.millrace.Transforms.coalesce;
import static dev.millrace.Transforms.derive;
import static dev.millrace.Transforms.distinct;
import static dev.millrace.Transforms.drop;
import static dev.millrace.Transforms.dropSparseColumns;
import static dev.millrace.Transforms.ensureColumn;
import static dev.millrace.Transforms.explode;
import static dev.millrace.Transforms.extract;
import static dev.millrace.Transforms.fillNull;
import static dev.millrace.Transforms.filter;
import static dev.millrace.Transforms.flatten;
import static dev.millrace.Transforms.groupBy;
import static dev.millrace.Transforms.keepLast;
import static dev.millrace.Transforms.leftJoin;
import static dev.millrace.Transforms.limit;
import static dev.millrace.Transforms.pivot;
import static dev.millrace.Transforms.rename;
import static dev.millrace.Transforms.round;
import static dev.millrace.Transforms.select;
import static dev.millrace.Transforms.sortBy;
import static dev.millrace.Transforms.split;
import static dev.millrace.Transforms.unpivot;
import static dev.millrace.Transforms.upperCase;
import static dev.millrace.formats.Reads.csv;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.CachedPipeline;
import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.Record;
import dev.millrace.RunReport;
import dev.millrace.Source;
import dev.millrace.Transform;
import dev.millrace.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Random chains of steps give the same rows however few of their columns are asked for. */
class StepChainsTest {
    private static final int CHAINS = Integer.getInteger("millrace.chains", 40);
    private static final List<List<String>> CELLS = List.of(
            List.of("1", "2", "3", "NA", ""),
            List.of("1.1", "1.10", "2.5", "7", ""),
            List.of("a", "b b", "12", "NA", ""),
            List.of("25/06/2023", "2023-06-25", "1/7/2023", ""),
            List.of("true", "TRUE", "false", ""));

    private final Random random = new Random(20);
    private int newNames;

    @Test
    void oneColumnAloneIsThatColumnOfTheWholeResult() {
        int compared = 0;
        for (int chain = 0; chain < CHAINS; chain++) {
            Pipeline pipeline = random.nextBoolean()
                    ? Pipeline.from(file(0))
                    : Pipeline.from(Pipeline.from(file(0)).transform(distinct("b")), file(1));
            List<Transform> steps = new ArrayList<>();
            while (steps.size() < 5) {
                Transform step = step(pipeline.schema().names());
                if (runs(pipeline.transform(step))) {
                    steps.add(step);
                    pipeline = pipeline.transform(step);
                }
            }
            List<Record> whole = pipeline.toList();
            for (String column : pipeline.schema().names()) {
                List<Record> alone = pipeline.transform(select(column)).toList();
                assertThat(cells(alone, column)).as("%s of %s", column, steps).isEqualTo(cells(whole, column));
                compared += alone.size();
            }
            try (CachedPipeline cached = pipeline.cache()) {
                assertThat(cached.toList()).as("cached %s", steps).isEqualTo(whole);
            }
            List<Record> written = new ArrayList<>();
            RunReport report =
                    pipeline.rejects(schema -> row -> {}, 0).memoryBudget(1).load(schema -> written::add);
            assertThat(written).as("spilled %s", steps).isEqualTo(whole);
            assertThat(report.rowsWritten()).isEqualTo(whole.size());
        }
        assertThat(compared).isGreaterThan(10 * CHAINS);
    }

    /** A step may well refuse its column, but only with an error of ours. */
    private static boolean runs(Pipeline pipeline) {
        try {
            return !pipeline.toList().isEmpty();
        } catch (EtlException e) {
            assertThat(e).hasMessageNotContainingAny("The run failed with", " threw ");
            return false;
        }
    }

    private static List<String> cells(List<Record> rows, String column) {
        return rows.stream()
                .map(row -> row.origin() + " " + row.get(column) + " " + row.getString(column))
                .toList();
    }

    private Source file(int shift) {
        StringBuilder text = new StringBuilder("a,b,c,d,e,id\n");
        for (int row = 0; row < 12; row++) {
            for (int column = 0; column < CELLS.size(); column++) {
                text.append(any(CELLS.get(column < 3 ? (column + shift) % 3 : column)))
                        .append(',');
            }
            text.append(row).append('\n');
        }
        return csv(text.toString()).skipRows(0).skipRowsAfterHeader(0).skipFooter(0);
    }

    private Transform step(List<String> names) {
        String one = any(names);
        String other = any(names);
        String made = "n" + newNames++;
        return any(List.of(
                filter(r -> !r.isNull(one)),
                check("any", r -> true),
                limit(9),
                distinct(one),
                keepLast(one, other),
                sortBy(one),
                groupBy(one).aggregate(first(other), max(other), count().as(made)),
                groupBy(one).aggregate(sum(other)),
                pivot(one, first(other)).by(any(names)).prefix(made),
                leftJoin(file(0), one).rightKeys("a").suffixes("", made),
                drop(one),
                rename(one, made),
                derive(made, Type.TEXT, r -> r.getString(one)),
                derive(one, Type.JSON, r -> Map.of("k", r.getList(other))),
                cast(one, any(List.of(Type.values()))),
                ensureColumn(made, Type.DATE),
                round(one, 1),
                extract(one, "\\d+").as(made),
                fillNull(any(List.<Object>of(0, "none", 0.5)), one),
                coalesce(one, other).as(made),
                unpivot(one, other).as(made, made + "v"),
                split(one, " "),
                split(one, ".").into(made, one),
                explode(one),
                flatten(),
                dropSparseColumns(0.4),
                upperCase(one),
                addOrigin(made, made + "l"),
                rows -> rows));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
