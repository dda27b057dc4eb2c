package dev.millrace.excel;

import dev.millrace.formats.testing.FormatProperties;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;

class ExcelPropertiesTest extends FormatProperties {
    @Override
    protected String extension() {
        return "xlsx";
    }

    /** Mostly the XML inside is mangled, since the archive's checksums catch the rest. */
    @Override
    protected void mangle(Path file, Random random) throws IOException {
        if (random.nextInt(4) == 0) {
            super.mangle(file, random);
            return;
        }
        Map<String, byte[]> parts = Workbooks.unzip(file);
        List<String> names = List.of(
                "xl/worksheets/sheet1.xml",
                "xl/worksheets/sheet1.xml",
                "xl/workbook.xml",
                "xl/styles.xml",
                "xl/_rels/workbook.xml.rels");
        parts.compute(names.get(random.nextInt(names.size())), (name, bytes) -> mangle(bytes, random));
        Workbooks.zip(parts, file);
    }
}
