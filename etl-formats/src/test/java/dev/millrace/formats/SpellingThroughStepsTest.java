package dev.millrace.formats;

import static dev.millrace.Aggregates.count;
import static dev.millrace.Aggregates.countDistinct;
import static dev.millrace.Aggregates.last;
import static dev.millrace.Transforms.cast;
import static dev.millrace.Transforms.check;
import static dev.millrace.Transforms.derive;
import static dev.millrace.Transforms.distinct;
import static dev.millrace.Transforms.dropSparseColumns;
import static dev.millrace.Transforms.explode;
import static dev.millrace.Transforms.filter;
import static dev.millrace.Transforms.flatten;
import static dev.millrace.Transforms.groupBy;
import static dev.millrace.Transforms.join;
import static dev.millrace.Transforms.keepLast;
import static dev.millrace.Transforms.limit;
import static dev.millrace.Transforms.pivot;
import static dev.millrace.Transforms.rename;
import static dev.millrace.Transforms.replaceAll;
import static dev.millrace.Transforms.round;
import static dev.millrace.Transforms.select;
import static dev.millrace.Transforms.upperCase;
import static dev.millrace.formats.Reads.csv;
import static dev.millrace.formats.Reads.table;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.CachedPipeline;
import dev.millrace.Column;
import dev.millrace.Pipeline;
import dev.millrace.Record;
import dev.millrace.RecordIterator;
import dev.millrace.Schema;
import dev.millrace.Source;
import dev.millrace.Transform;
import dev.millrace.Type;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a file wrote must mean the same after any step, whatever type today's values gave its column. */
class SpellingThroughStepsTest {
    private static final Transform PASS_ON = rows -> rows;
    private static final Pipeline VERSIONS = Pipeline.from(csv("v,day,n\n1.10,25/06/2023,NA\n2.5,1/7/2023,7\n"));
    private static final String GERMAN = "price;x\n1.250;a\n0,125;b\n";

    @Test
    void getStringGivesTheSpellingAndNullForNull() {
        Pipeline keys = VERSIONS.transform(
                filter(r -> r.getString("day").contains("/")),
                check("as written", r -> !r.getString("v").equals("2.50")),
                derive("key", Type.TEXT, r -> r.getString("v") + " " + r.getString("n")),
                select("key"));

        assertThat(table(keys)).containsExactly("key", "1.10 null", "2.5 7");
        assertThat(VERSIONS.toList()).map(r -> r.getString("v")).containsExactly("1.10", "2.50");
    }

    @Test
    void aRecordThatAUsersStepPassesOnKeepsItsSpelling() {
        assertThat(table(VERSIONS.transform(PASS_ON, cast("v", Type.TEXT), cast("n", Type.TEXT), select("v", "n"))))
                .containsExactly("v|n", "1.10|NA", "2.5|7");
    }

    @Test
    void aChangeOfCaseReachesTextThatLookedLikeAnotherType() {
        assertThat(table(Pipeline.from(csv("flag,day\ntrue,3-Jan-2024\nFalse,4-Jan-2024\n"))
                        .transform(upperCase("flag", "day"), cast("flag", Type.TEXT), cast("day", Type.TEXT))))
                .containsExactly("flag|day", "TRUE|3-JAN-2024", "FALSE|4-JAN-2024");
    }

    static Stream<Transform> stepsWithTheKeyV() {
        return Stream.of(
                distinct("v"),
                keepLast("v"),
                groupBy("v").aggregate(count()),
                groupBy("v").aggregate(countDistinct("tag")),
                pivot("tag", count()).by("v"));
    }

    @ParameterizedTest
    @MethodSource("stepsWithTheKeyV")
    void keysThatWereMergedByValueDoNotBecomeTextLater(Transform byVersion) {
        Pipeline versions = Pipeline.from(csv("v,tag\n1.1,a\n1.10,a\n2.5,a\n"));
        assertThat(versions.transform(byVersion, cast("v", Type.TEXT)).toList()).hasSize(3);

        readEarly(versions.transform(byVersion), later -> {
            assertThat(later.toList()).map(r -> r.getDouble("v")).containsExactly(1.1, 2.5);
            for (Pipeline asText : List.of(
                    later.transform(cast("v", Type.TEXT)),
                    later.transform(rename("v", "w"), dropSparseColumns(1), cast("w", Type.TEXT)))) {
                assertThatThrownBy(asText::toList)
                        .hasMessageContainingAll("\"1.1\" and \"1.10\"", "cast(\"v\", Type.TEXT)");
            }
        });
        readEarly(
                versions.transform(cast("v", Type.TEXT), byVersion),
                later -> assertThat(later.toList()).map(r -> r.get("v")).containsExactly("1.1", "1.10", "2.5"));
        readEarly(
                versions.transform(round("v", 1), byVersion),
                later -> assertThat(later.transform(cast("v", Type.TEXT)).toList())
                        .hasSize(2));
    }

    @ParameterizedTest
    @MethodSource("stepsWithTheKeyV")
    void keysOfOneSpellingEachMayBecomeTextLater(Transform byVersion) {
        readEarly(
                Pipeline.from(csv("v,tag\n1.1,a\n1.1,a\n2.25,a\n2.25,a\n")).transform(byVersion),
                later -> assertThat(later.transform(cast("v", Type.TEXT)).toList())
                        .map(r -> r.get("v"))
                        .containsExactly("1.1", "2.25"));
    }

    @Test
    void aMergeInOneColumnLetsAnotherBecomeText() {
        readEarly(
                Pipeline.from(csv("v,price\n1.10,4\n1.10,4.0\n")).transform(distinct()),
                later -> assertThat(later.transform(cast("v", Type.TEXT)).toList())
                        .map(r -> r.get("v"))
                        .containsExactly("1.10"));
    }

    @Test
    void aMergeFollowsItsColumnAndNoOther() {
        Pipeline merged = Pipeline.from(csv("Zip,Qty\n10115,NA\n10115,\n20095,3\n"))
                .transform(distinct(), rename("Zip", "v"), rename("Qty", "n"));
        readEarly(
                merged,
                later -> assertThat(later.transform(cast("v", Type.TEXT)).toList())
                        .hasSize(2));

        Pipeline versions =
                Pipeline.from(csv("id,v,tag\n1,1.1,a\n2,1.10,a\n3,2.5,b\n")).transform(distinct("v"));
        readEarly(
                versions.transform(filter(r -> true), round("v", 1)),
                later -> assertThat(later.transform(cast("v", Type.TEXT)).toList())
                        .hasSize(2));
        Schema own = Schema.of(Column.of("v", Type.DECIMAL));
        Transform redeclare = rows -> RecordIterator.of(own, rows.stream().map(r -> Record.of(own, r.get("v"))));
        Transform eager = rows -> rename("v", "a").apply(dropSparseColumns(1).apply(rows));
        for (Pipeline asA : List.of(
                versions.transform(pivot("tag", last("v")).by()),
                versions.transform(eager),
                versions.transform(redeclare, rename("v", "a")),
                versions.transform(PASS_ON, rename("v", "a"), limit(2)),
                Pipeline.from(csv("id\n1\n2\n"))
                        .transform(PASS_ON, join(versions, "id"), dropSparseColumns(1), rename("v", "a")))) {
            assertThatThrownBy(asA.transform(cast("a", Type.TEXT))::toList)
                    .hasMessageContaining("\"1.1\" and \"1.10\"");
        }
    }

    @Test
    void aMergeIsNoticedOnDiskToo() {
        String others = IntStream.range(2, 5_000).mapToObj(n -> n + ".5\n").collect(joining());
        Pipeline spilling = Pipeline.from(csv("v\n1.1\n" + others + "1.10\n"))
                .transform(distinct("v"), dropSparseColumns(1), cast("v", Type.TEXT))
                .memoryBudget(1);

        assertThatThrownBy(spilling::toList).hasMessageContaining("\"1.1\" and \"1.10\"");
    }

    /** Hands over the rows after each thing that asks for them before it knows what is bound for text. */
    private static void readEarly(Pipeline rows, Consumer<Pipeline> test) {
        try (CachedPipeline cached = rows.cache()) {
            test.accept(cached);
        }
        test.accept(rows.transform(dropSparseColumns(1)));
        test.accept(rows.transform(derive("list", Type.JSON, r -> List.of(1)), explode("list")));
        test.accept(rows.transform(
                derive("one", Type.INTEGER, r -> 1), pivot("one", count()).by("v")));
        test.accept(rows.transform(PASS_ON));
    }

    @Test
    void aNumberThatGoesThroughTextKeepsItsValue() {
        Transform edit = replaceAll("price", " ", "");
        Pipeline german = Pipeline.from(csv(GERMAN));
        for (Pipeline asText : List.of(
                german.transform(cast("price", Type.TEXT)),
                german.transform(edit),
                german.transform(cast("price", Type.DECIMAL), edit),
                Pipeline.from(csv(GERMAN).type("price", Type.DECIMAL)).transform(edit))) {
            assertThat(asText.toList()).map(r -> r.getDouble("price")).containsExactly(1250.0, 0.125);
        }
        Pipeline fraction = Pipeline.from(csv("price;x\n1,250;a\n0,125;b\n"));
        for (Pipeline asText : List.of(
                fraction.transform(cast("price", Type.DECIMAL), edit),
                Pipeline.from(csv("price;x\n1,250;a\n0,125;b\n").type("price", Type.DECIMAL))
                        .transform(edit))) {
            assertThat(asText.toList()).map(r -> r.getDouble("price")).containsExactly(1.25, 0.125);
        }
        Transform copy = rows ->
                RecordIterator.of(rows.schema(), rows.stream().map(r -> Record.of(rows.schema(), r.get(0), r.get(1))));
        assertThatThrownBy(() -> fraction.transform(copy, edit, cast("price", Type.DECIMAL))
                        .toList())
                .hasMessageContaining("could be a fraction or a number of thousands");
    }

    @Test
    void oneBadDateDoesNotMakeItsFileAmbiguousBesideIsoDates() {
        Source european = csv("day,x\n04.03.2024,a\nsoon,b\n").dateFormat("dd.MM.yyyy");
        Pipeline united = Pipeline.from(csv("day,x\n2024-03-05,c\n"), european)
                .transform(cast("day", Type.DATE))
                .rejects(schema -> row -> {}, 1);

        assertThat(table(united)).containsExactly("day|x", "2024-03-05|c", "2024-03-04|a");
    }

    @Test
    void filesOfBothOrdersLendNeitherToText() {
        Source dayFirst = csv("day,x\n25/03/2024,a\n");
        Source monthFirst = csv("day,x\n03/25/2024,a\n03/04/2024,a\n");
        Source faulty = csv("day,x\nsoon,b\n").dateFormat("dd/MM/yyyy");

        assertThatThrownBy(() -> Pipeline.from(dayFirst, monthFirst, faulty)
                        .transform(cast("day", Type.DATE))
                        .toList())
                .hasMessageContainingAll("03/04/2024", "the united files differ", "type(...)");
    }

    @Test
    void recordsThatAreReadAgainKeepTheirFilesDecimalMark() {
        List<Record> records = Pipeline.from(csv(GERMAN).decimalMark(',').type("price", Type.TEXT))
                .toList();

        assertThat(Pipeline.from(Source.of(records)).toList())
                .map(r -> r.getDouble("price"))
                .containsExactly(1250.0, 0.125);
    }

    @Test
    void aNestedTimestampMayHaveASpaceAsAnOuterOneMay() {
        Pipeline flat = Pipeline.from(csv("id,a\n1,2024-01-31 10:00:00\n"))
                .transform(derive("o", Type.JSON, r -> Map.of("at", r.getString("a"))), flatten(), select("o_at"));

        assertThat(Reads.types(flat)).isEqualTo("TIMESTAMP");
        assertThat(table(flat.transform(cast("o_at", Type.TEXT)))).containsExactly("o_at", "2024-01-31 10:00:00");
    }
}
