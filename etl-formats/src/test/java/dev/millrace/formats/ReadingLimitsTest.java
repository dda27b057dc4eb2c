package dev.millrace.formats;

import static dev.millrace.formats.Reads.assertFails;
import static dev.millrace.formats.Reads.csv;
import static dev.millrace.formats.Reads.gzip;
import static dev.millrace.formats.Reads.table;
import static dev.millrace.formats.Reads.write;
import static dev.millrace.formats.Reads.zip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.EtlException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadingLimitsTest {
    @TempDir
    Path folder;

    @Test
    void fieldsRowsAndColumnsAreRefusedJustPastTheirLimits() {
        CsvSource source = csv("a,b,c\nx,y,z\n12345,678,9\n");
        Limits limits = Limits.defaults();

        assertThat(table(source.limits(limits.withFieldBytes(5).withRowBytes(11).withColumns(3))))
                .hasSize(3);
        assertFails(source.limits(limits.withFieldBytes(4)), "line 3", "4 bytes", "withFieldBytes");
        assertFails(source.limits(limits.withRowBytes(10)), "line 3", "10 bytes", "withRowBytes");
        assertFails(source.limits(limits.withColumns(2)), "line 1", "2 columns", "withColumns");
        assertThatThrownBy(() -> limits.withColumns(0)).isInstanceOf(EtlException.class);
    }

    @Test
    void anOpenQuoteIsNotFollowedPastTheLimit() {
        CsvSource source = csv("a,b\n1,x\n2,\"y\n" + "3,z\n".repeat(500_000));

        assertFails(source.limits(Limits.defaults().withRowBytes(100_000)), "line 3", "withRowBytes", "still open");
    }

    @Test
    void longFieldsAndWideRowsAreReadWhole() {
        String field = "é\n,".repeat(1_000_000);
        String names = IntStream.range(0, 5_000).mapToObj(n -> "c" + n).collect(Collectors.joining(","));

        assertThat(table(csv("a,b\n1,\"" + field + "\"\n2,x\n")).equals(List.of("a|b", "1|" + field, "2|x")))
                .isTrue();
        assertThat(table(csv(names + ("\n7" + ",7".repeat(4_999)).repeat(50))))
                .hasSize(51)
                .last()
                .isEqualTo("7" + "|7".repeat(4_999));
    }

    @Test
    void archivesMayNestOnlySoDeep() throws IOException {
        Path archive = write(folder, "a.zip", zip("b.zip", zip("c.csv.gz", gzip("n\n1\n".getBytes(UTF_8)))));

        assertThat(table(Sources.path(archive).limits(Limits.defaults().withArchiveDepth(3))))
                .hasSize(2);
        assertFails(
                Sources.path(archive).limits(Limits.defaults().withArchiveDepth(2)), "c.csv.gz", "withArchiveDepth");
    }

    @Test
    void archivesMayExpandOnlySoFarInAll() throws IOException {
        byte[] rows = ("a,b\n" + "1,2\n".repeat(200_000)).getBytes(UTF_8);
        Limits tight = Limits.defaults().withExpansionRatio(1);
        byte[] packed = gzip(rows);

        assertThat(table(Sources.path(write(folder, "a.csv.gz", packed)).limits(tight)))
                .hasSize(200_001);
        assertFails(
                Sources.path(write(folder, "a.zip", zip("a.csv", rows, "b.csv", rows)))
                        .limits(tight),
                "a.zip",
                "withExpansionRatio");
        assertFails(
                Sources.path(write(folder, "b.zip", zip("a.csv.gz", packed, "b.csv.gz", packed)))
                        .limits(tight),
                "b.csv.gz",
                "withExpansionRatio");
    }
}
