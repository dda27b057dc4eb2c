package dev.millrace.parquet;

import static dev.millrace.formats.testing.Reading.*;
import static dev.millrace.formats.testing.Reading.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.Column;
import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.Record;
import dev.millrace.RecordIterator;
import dev.millrace.Schema;
import dev.millrace.Source;
import dev.millrace.Type;
import dev.millrace.formats.FileTable;
import dev.millrace.formats.Sinks;
import dev.millrace.formats.Sources;
import dev.millrace.formats.testing.ChildJvm;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** DuckDB, whose Parquet code is its own, writes what we read and reads what we write. */
class ParquetTest {
    private static final String ALL_TYPES = """
            select 19.99::decimal(4,2) small, -1234567890123456789012345678.0123456789::decimal(38,10) wide,
              date '1500-02-28' as day, time '23:59:59.123456' as time, timestamp '1969-12-31 23:59:59.5' moment,
              timestamp_ns '2024-01-02 03:04:05.123456789' fine, timestamptz '2024-01-02 03:04:05+02' instant,
              'é🙂' as text, true flag, 0.1::double as real, null::bigint missing""";

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void nameFile() {
        file = folder.resolve("data.parquet");
    }

    @Test
    void aRowTooLargeForTheHeapIsRefused() {
        long heap = Runtime.getRuntime().maxMemory();
        assumeTrue(heap <= 1 << 30, "The heap is too large to fill");
        Pipeline huge = Pipeline.from(Source.of(List.of(Map.of("text", "x".repeat((int) (heap / 19))))));

        assertThatThrownBy(() -> huge.load(Sinks.path(file))).hasMessageContainingAll("line 1", "-Xmx");
        assertThat(file).doesNotExist();
    }

    @Test
    void needsNoHadoop() {
        assertThatThrownBy(() -> Class.forName("org.apache.hadoop.conf.Configuration"))
                .isInstanceOf(ClassNotFoundException.class);
    }

    @Test
    void readsAndWritesExactValues() throws SQLException {
        save(ALL_TYPES, "");
        assertThat(rows(Sources.path(file)))
                .containsExactly(
                        "{'small':19.99,'wide':-1234567890123456789012345678.0123456789,'day':'1500-02-28','time':'23:59:59.123456',"
                                + "'moment':'1969-12-31T23:59:59.5','fine':'2024-01-02T03:04:05.123456789','instant':'2024-01-02T01:04:05Z',"
                                + "'text':'é🙂','flag':true,'real':0.1,'missing':null}");
        Path copy = folder.resolve("copy.parquet");
        Pipeline.from(ParquetSource.of(file)).load(Sinks.path(copy));
        String described = "select concat_ws(' ', typeof(t), t::varchar) from '%s' t";
        assertThat(query(described.formatted(copy)))
                .isEqualTo(query(described.formatted(file)))
                .contains("DECIMAL(38,10)");
    }

    @Test
    void readsTypesThatWeDoNotWrite() throws SQLException {
        save("""
                select 18446744073709551615::ubigint a, 4294967295::uinteger b, -1::tinyint c, 0.5::float d,
                  uuid '01234567-89ab-cdef-0123-456789abcdef' e, timestamp_ms '2024-01-02 03:04:05.678' f""", "");
        assertThat(rows(Sources.path(file)))
                .containsExactly(
                        "{'a':18446744073709551615,'b':4294967295,'c':-1,'d':0.5,'e':'01234567-89ab-cdef-0123-456789abcdef','f':'2024-01-02T03:04:05.678'}");
    }

    @Test
    void nestedValuesAreJson() throws SQLException {
        save("""
                select * from (values ([[1, null], []], {'day': date '2024-01-02', 'prices': [1.50]}, map {7: {'k': 'v'}}),
                  ([], {'day': null, 'prices': null}, map {}), (null, null, null)) t(a, b, c)""", "");
        assertThat(rows(Sources.path(file)))
                .containsExactly(
                        "{'a':[[1,null],[]],'b':{'day':'2024-01-02','prices':[1.50]},'c':{'7':{'k':'v'}}}",
                        "{'a':[],'b':{'day':null,'prices':null},'c':{}}",
                        "{'a':null,'b':null,'c':null}");
    }

    @ParameterizedTest
    @CsvSource({"uncompressed,v1", "snappy,v1", "gzip,v1", "zstd,v2", "lz4_raw,v2"})
    void readsEachCodecAcrossRowGroups(String codec, String version) throws SQLException {
        save(
                "select i, 'w' || i % 7 word, nullif(i % 3, 0) / 2 half from range(12000) t(i)",
                ", row_group_size 4096, compression " + codec + ", parquet_version " + version);
        assertThat(rows(Sources.path(file)))
                .isEqualTo(IntStream.range(0, 12_000)
                        .mapToObj(i -> "{'i':" + i + ",'word':'w" + i % 7 + "','half':"
                                + (i % 3 == 0 ? null : i % 3 / 2.0) + "}")
                        .toList());
        assertThat(lines(Sources.path(file))).endsWith(12_000L);
    }

    @Test
    void writesSeveralRowGroups() throws SQLException {
        Schema schema = Schema.of(Column.of("n", Type.INTEGER), Column.of("text", Type.TEXT));
        String padding = "x".repeat(2000);
        Pipeline.from(() -> RecordIterator.of(
                        schema, LongStream.range(0, 20_000).mapToObj(n -> Record.of(schema, n, padding + n))))
                .load(Sinks.path(file));
        assertThat(query("select count(distinct row_group_id) from parquet_metadata('" + file + "')"))
                .isEqualTo("3");
        assertThat(query("select count(*) from '" + file + "' where text = repeat('x', 2000) || n"))
                .isEqualTo("20000");
    }

    @Test
    void longValuesAreWrittenInASmallHeap() throws IOException, InterruptedException {
        List<String> command = ChildJvm.command(LongValues.class, "-Xmx64m", "-XX:TieredStopAtLevel=1");
        command.add(file.toString());

        assertThat(ChildJvm.output(command)).endsWith("1000");
    }

    /** Writes 50 MB that cannot be compressed. */
    static final class LongValues {
        private LongValues() {}

        public static void main(String[] file) {
            Schema schema = Schema.of(Column.of("bytes", Type.BYTES));
            Random random = new Random(1);
            Source rows = () -> RecordIterator.of(
                    schema, Stream.generate(() -> new byte[50_000]).limit(1000).map(bytes -> {
                        random.nextBytes(bytes);
                        return Record.of(schema, (Object) bytes);
                    }));
            System.out.println(
                    Pipeline.from(rows).load(Sinks.path(Path.of(file[0]))).rowsWritten());
        }
    }

    /** The text outgrows its dictionary after some pages, and only the last row group has a time with nanoseconds. */
    @Test
    void aCopyOfManyPagesHasTheSameValuesAndTrueBounds() throws SQLException {
        save("""
   select n, nullif(n % 7, 3) - 2 as few, nullif(n % 3, 0) = 1 as flag, null::varchar as nothing,
     case when n % 11 > 0 then 'é' || if(n < 60000, n % 5, n) end as text, (n % 1000 - 500) / 8 as real,
     (n - 9)::decimal(9, 2) as small, (n % 300 - 9)::decimal(30, 4) as wide, date '1960-01-01' + (n % 9000)::int as day,
     make_timestamp_ns(n * 1000 + (n = 199999)::int) as moment
   from range(200000) t(n)""", ", row_group_size 150000");
        Path copy = folder.resolve("copy.parquet");

        Pipeline.from(ParquetSource.of(file)).load(Sinks.path(copy));
        Pipeline.from(ParquetSource.of(copy)).load(Sinks.path(copy.resolveSibling("again.parquet")));

        String rows = "select md5(string_agg(t::varchar, '' order by n)) from '%s' t";
        assertThat(List.of(query(rows.formatted(copy)), query(rows.formatted(copy.resolveSibling("again.parquet")))))
                .containsOnly(query(rows.formatted(file)));
        String groups = "select count(distinct row_group_id) from parquet_metadata('%s')";
        assertThat(Integer.parseInt(query(groups.formatted(copy)))).isGreaterThan(1);
        for (String column : List.of("n", "few", "text", "real", "small", "day", "moment")) {
            assertThat(query("""
    select concat_ws(' ', stats_min_value, stats_max_value, stats_null_count) from parquet_metadata('%s')
    where row_group_id = 0 and path_in_schema = '%s'""".formatted(copy, column))).isEqualTo(query("""
    select concat_ws(' ', min(c), max(c), count(*) - count(c)) from (select "%2$s" as c from '%1$s'
    where n < (select min(row_group_num_rows) from parquet_metadata('%1$s') where row_group_id = 0))""".formatted(copy, column)));
        }
    }

    @Test
    void aNotANumberIsFoundByAFilter() throws SQLException {
        Pipeline.from(Source.of(List.of(Map.of("x", 1.5), Map.of("x", Double.NaN), Map.of("x", 0.0))))
                .load(Sinks.path(file));

        assertThat(query("select count(*) from '" + file + "' where x > 2")).isEqualTo("1");
    }

    @Test
    void timesThatNoUnitHoldsTogetherAreABadRow() {
        Pipeline times = Pipeline.from(Source.of(List.of(
                Map.of("at", LocalDateTime.of(9999, 12, 31, 0, 0)),
                Map.of("at", LocalDateTime.of(2024, 1, 1, 0, 0, 0, 1)))));
        assertThatThrownBy(() -> times.load(Sinks.path(file))).hasMessageContainingAll("line 2", "nanoseconds");
    }

    @Test
    void unreadableFilesSayWhy() throws SQLException, IOException {
        save("select 1 n", ", compression brotli");
        assertRefused(Sources.path(file), "data.parquet", "BROTLI");
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 60));
        assertRefused(Sources.path(file), "data.parquet", "cut off");
        assertRefused(Sources.csv(file), "data.parquet", "it is Parquet");
        Files.writeString(file, "id,name\n1,Ann\n");
        assertRefused(Sources.path(file), "data.parquet", "it is CSV");
    }

    /** Counts have no checksum. Thrift writes 21 as the byte 42. */
    @Test
    void aDamagedCountOfRowsNeitherInventsNorLosesAny() throws SQLException, IOException {
        save("select n % 3 as a, n % 5 as b from range(21) t(n)", "");
        List<String> sound = rows(Sources.path(file));
        byte[] bytes = Files.readAllBytes(file);
        int refused = 0;
        for (int at :
                IntStream.range(0, bytes.length).filter(at -> bytes[at] == 42).toArray()) {
            for (int count : List.of(20, 22)) {
                byte[] damaged = bytes.clone();
                damaged[at] = (byte) (2 * count);
                Files.write(file, damaged);
                try {
                    assertThat(rows(Sources.path(file))).isEqualTo(sound);
                } catch (EtlException e) {
                    assertThat(e).hasMessageContaining("damaged");
                    refused++;
                }
            }
        }
        assertThat(refused).isGreaterThanOrEqualTo(10);
    }

    @Test
    void aSchemaThatTheRestOfTheFooterContradictsIsRefused() throws SQLException, IOException {
        save("select nullif(n, 3)::double as a from range(21) t(n)", "");
        byte[] bytes = Files.readAllBytes(file);
        int start = bytes.length
                - 8
                - ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        for (Consumer<SchemaElement> damage : List.<Consumer<SchemaElement>>of(
                field -> field.setRepetition_type(FieldRepetitionType.REQUIRED),
                field -> field.setType(org.apache.parquet.format.Type.INT64))) {
            FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, bytes.length - start));
            damage.accept(footer.getSchema().get(1));
            ByteArrayOutputStream damaged = new ByteArrayOutputStream();
            damaged.write(bytes, 0, start);
            Util.writeFileMetaData(footer, damaged);
            damaged.write(bytes, bytes.length - 8, 8);
            Files.write(file, damaged.toByteArray());

            assertRefused(Sources.path(file), "its schema and its columns disagree");
        }
    }

    @Test
    void aValueThatCannotBeReadIsToldWithItsOwnLine() throws SQLException {
        save("select if(n = 6, time '24:00:00', time '10:00:00') t from range(20) t(n)", "");

        assertRefused(Sources.path(file), "line 7:", "outside the day");
    }

    @Test
    void anEncryptedFileWithAPlainFooterIsNotCalledDamaged() throws SQLException, IOException {
        save("select 1 n", "");
        byte[] bytes = Files.readAllBytes(file);
        int end = bytes.length - 8;
        // In place of the footer's stop byte: field 8, a union that holds an empty AES_GCM_V1, and the stop.
        byte[] algorithm = HexFormat.of().parseHex("0C101C000000");
        ByteBuffer changed =
                ByteBuffer.allocate(bytes.length + algorithm.length - 1).order(ByteOrder.LITTLE_ENDIAN);
        int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(end) + algorithm.length - 1;
        Files.write(
                file,
                changed.put(bytes, 0, end - 1)
                        .put(algorithm)
                        .putInt(length)
                        .put(bytes, end + 4, 4)
                        .array());

        assertRefused(Sources.path(file), "data.parquet", "it is encrypted");
    }

    private void save(String select, String options) throws SQLException {
        try (Connection duck = connect();
                Statement statement = duck.createStatement()) {
            statement.execute("copy (" + select + ") to '" + file + "' (format parquet" + options + ")");
        }
    }

    private static String query(String sql) throws SQLException {
        try (Connection duck = connect();
                Statement statement = duck.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            assertThat(result.next()).isTrue();
            return result.getString(1);
        }
    }

    private static Connection connect() throws SQLException {
        Properties offline = new Properties();
        offline.setProperty("autoinstall_known_extensions", "false");
        return DriverManager.getConnection("jdbc:duckdb:", offline);
    }

    @Test
    void aFileIsOneTableAndAnEntryOfAnArchiveHasItsName() throws IOException {
        Pipeline.from(Source.of(List.of(Map.of("n", 1)))).load(Sinks.path(file));
        List<FileTable> tables = ParquetSource.of(file).tables();
        assertThat(tables).map(FileTable::columns).containsExactly(List.of("n"));
        assertThat(Pipeline.from(ParquetSource.of(file).table(tables.get(0).name()))
                        .toList())
                .hasSize(1);
        assertThatThrownBy(() ->
                        Pipeline.from(ParquetSource.of(file).table("other")).toList())
                .hasMessageContaining("no table \"other\"");

        Path archive = folder.resolve("all.zip");
        try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", "true"))) {
            Files.copy(file, zip.getPath("a.parquet"));
            Files.writeString(zip.getPath("b.csv"), "m\n2\n3\n");
        }
        assertThat(Sources.path(archive).tables()).map(FileTable::name).containsExactlyInAnyOrder("a.parquet", "b.csv");
        assertThat(Pipeline.from(Sources.path(archive).table("a.parquet")).toList())
                .map(row -> row.getLong("n"))
                .containsExactly(1L);
    }
}
