package dev.millrace.jdbc.contract;

import static dev.millrace.jdbc.testing.Inputs.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Column;
import dev.millrace.Pipeline;
import dev.millrace.Transforms;
import dev.millrace.Type;
import dev.millrace.jdbc.SqlType;
import dev.millrace.jdbc.TableSink;
import dev.millrace.jdbc.testing.Server;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

abstract class ValuesContract extends OnDatabase {
    ValuesContract(Server server) {
        super(server);
    }

    @ParameterizedTest
    @ValueSource(strings = {"America/New_York", "Asia/Kathmandu"})
    void everyTypeComesBackEqualAtItsEdges(ZoneId zone) {
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        try {
            loadAndQueryTheEdges();
        } finally {
            TimeZone.setDefault(before);
        }
    }

    private void loadAndQueryTheEdges() {
        Map<String, List<Object>> edges = new LinkedHashMap<>();
        edges.put("flag", List.of(true, false));
        edges.put("whole", List.of(Long.MIN_VALUE, Long.MAX_VALUE, 0L, -1L));
        edges.put(
                "exact",
                List.of(
                        decimal("99999999999999.99"),
                        decimal("-12345678901234567890123456789.000000001"),
                        decimal("0.0001"),
                        decimal("0"),
                        decimal("10000.5")));
        edges.put("approximate", List.of(Double.MAX_VALUE, -Double.MIN_NORMAL, 0.1, 1e-300));
        edges.put(
                "words", List.of("", " a ", "007", "\\N", "it's \"so\";\t{0}?\r\n\\", "größe 😀", "x".repeat(70_000)));
        edges.put(
                "dated",
                List.of(
                        LocalDate.of(1, 1, 1),
                        LocalDate.of(9999, 12, 31),
                        LocalDate.of(1582, 10, 10),
                        LocalDate.of(2024, 3, 10)));
        edges.put("timed", List.of(LocalTime.MIDNIGHT, LocalTime.of(23, 59, 59, 999_999_000)));
        edges.put(
                "stamped",
                List.of(
                        LocalDateTime.of(2024, 3, 10, 2, 30),
                        LocalDateTime.of(1, 1, 1, 0, 0),
                        LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_000)));
        edges.put(
                "moment",
                List.of(
                        Instant.parse("1969-12-31T23:59:59.999999Z"),
                        Instant.parse("2024-03-10T02:30:00Z"),
                        Instant.parse("2200-01-01T00:00:00Z"),
                        Instant.parse("2024-11-03T06:30:00.05Z"),
                        Instant.parse("0001-01-01T00:00:00Z"),
                        Instant.parse("9999-12-31T23:59:59.999999Z")));
        edges.put("octets", List.of(new byte[0], new byte[] {0, -1, '\\', '\n'}));
        edges.put("tree", List.of(Map.of("a", Arrays.asList(1L, null, "é\"")), List.of(), List.of(decimal("1.10"))));
        Pipeline input = numbered(
                "n," + String.join(",", edges.keySet()),
                8,
                n -> Stream.concat(
                                Stream.of(n),
                                edges.values().stream().map(values -> n <= values.size() ? values.get(n - 1) : null))
                        .toList());

        input.load(db.table("edges").append());

        Pipeline stored = Pipeline.from(db.query("select * from edges order by n"));
        if (server == Server.SQLSERVER) {
            // It has no type for JSON.
            input = input.transform(Transforms.cast("tree", Type.TEXT));
        }
        assertThat(stored.schema().columns().stream().map(Column::type))
                .isEqualTo(input.schema().columns().stream().map(Column::type).toList());
        assertThat(values(stored))
                .usingRecursiveComparison()
                .withComparatorForType(BigDecimal::compareTo, BigDecimal.class)
                .isEqualTo(values(input));
    }

    @Test
    void decimalsOfAnyShapeKeepEveryDigit() {
        Random random = new Random(7);
        // With 13 places, SQL Server has 25 digits left.
        int bits = server == Server.SQLSERVER ? 83 : 90;
        Pipeline input = numbered(
                "n,amount",
                2000,
                n -> List.of(
                        n,
                        new BigDecimal(new BigInteger(random.nextInt(bits), random), random.nextInt(14))
                                .multiply(BigDecimal.valueOf(n % 2 * 2L - 1))));

        input.load(db.table("amounts").append());

        assertThat(Pipeline.from(db.query("select amount from amounts order by n"))
                        .toList())
                .extracting(row -> row.getDecimal("amount").stripTrailingZeros())
                .isEqualTo(input.toList().stream()
                        .map(row -> row.getDecimal("amount").stripTrailingZeros())
                        .toList());
    }

    @Test
    void tomorrowsLargerValuesFit() {
        rows("amount,label", decimal("17.0625391"), "a").load(db.table("t").append());
        rows("amount,label", decimal("88100000007.123456789"), "b".repeat(500))
                .load(db.table("t").append());

        assertThat(sql.rows("select amount from t order by label"))
                .containsExactly("17.0625391", "88100000007.123456789");
    }

    @Test
    void emptyTextNullAndBackslashNStayApart() {
        rows("n,v", 1, "", 2, null, 3, "\\N").load(db.table("t").append());

        assertThat(sql.rows("select n, v from t order by n")).containsExactly("1|", "2|null", "3|\\N");
    }

    @Test
    void theJvmsTimeZoneShiftsNothing() {
        LocalDateTime inAGap = LocalDateTime.parse("2024-03-10T02:30:00");
        Instant moment = OffsetDateTime.parse("2024-03-10T02:30:00+05:30").toInstant();
        TimeZone before = TimeZone.getDefault();
        try {
            for (String zone : List.of("UTC", "America/New_York", "Asia/Tokyo")) {
                TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of(zone)));
                rows("d,t,i", inAGap.toLocalDate(), inAGap, moment)
                        .load(db.table("times").append());

                assertThat(values(Pipeline.from(db.query("select distinct d, t, i from times"))))
                        .containsExactly(List.of(inAGap.toLocalDate(), inAGap, moment));
                assertThat(Pipeline.from(db.query(
                                        "select 1 as n from times where d <> ? or t <> ? or i <> ?",
                                        inAGap.toLocalDate(),
                                        inAGap,
                                        moment))
                                .toList())
                        .isEmpty();
            }
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @Test
    void everySqlTypeCanBeCreatedAndLoadedAgain() {
        List<SqlType> types = List.of(
                SqlType.bool(),
                SqlType.tinyint(),
                SqlType.smallint(),
                SqlType.integer(),
                SqlType.bigint(),
                SqlType.decimal(30, 1),
                SqlType.real(),
                SqlType.doublePrecision(),
                SqlType.text(),
                SqlType.text(3),
                SqlType.date(),
                SqlType.time(),
                SqlType.timestamp(),
                SqlType.instant(),
                SqlType.bytes(),
                SqlType.json(),
                SqlType.uuid());
        List<Object> values = List.of(
                true,
                127L,
                -32_768L,
                2_147_483_647L,
                5L,
                decimal("12345678901234567890.5"),
                0.1,
                0.1,
                "text",
                "äöü",
                LocalDate.EPOCH,
                LocalTime.NOON,
                LocalDate.EPOCH.atStartOfDay(),
                Instant.EPOCH,
                new byte[] {1},
                server == Server.SQLSERVER ? "[\"a\"]" : List.of("a"),
                "123e4567-e89b-12d3-a456-426614174000");
        List<String> names = IntStream.range(0, types.size())
                .mapToObj(column -> "c" + column)
                .toList();
        TableSink sink = db.table("t").append();
        for (int column = 0; column < types.size(); column++) {
            sink = sink.column(names.get(column), types.get(column));
        }

        rows(names, values.toArray()).load(sink);
        rows(names, values.toArray()).load(db.table("t").append());

        assertThat(values(Pipeline.from(db.query("select * from t"))))
                .usingRecursiveComparison()
                .isEqualTo(List.of(values, values));
    }

    private static List<List<Object>> values(Pipeline rows) {
        return rows.toList().stream()
                .<List<Object>>map(row -> new ArrayList<>(row.toMap().values()))
                .toList();
    }
}
