package dev.millrace.excel.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** The writing library says that every sheet is one cell, and a reader that streams, such as openpyxl's, believes it. */
final class SheetDimension {
    private static final String SHEET = "xl/worksheets/sheet1.xml";
    private static final int HEAD_BYTES = 1024;

    /** Higher levels take much longer, and make a sheet only a little smaller. */
    private static final int COMPRESSION_LEVEL = 4;

    private SheetDimension() {}

    /** Copies a workbook of one sheet, and gives the sheet its true range, such as {@code A1:F11}. */
    static void copy(Path workbook, String range, OutputStream out) throws IOException {
        ZipOutputStream to = new ZipOutputStream(out);
        to.setLevel(COMPRESSION_LEVEL);
        try (ZipFile from = new ZipFile(workbook.toFile())) {
            for (ZipEntry entry : Collections.list(from.entries())) {
                to.putNextEntry(new ZipEntry(entry.getName()));
                try (InputStream bytes = from.getInputStream(entry)) {
                    if (entry.getName().equals(SHEET)) {
                        to.write(new String(bytes.readNBytes(HEAD_BYTES), ISO_8859_1)
                                .replace("<dimension ref=\"A1\"/>", "<dimension ref=\"" + range + "\"/>")
                                .getBytes(ISO_8859_1));
                    }
                    bytes.transferTo(to);
                }
            }
        }
        to.finish();
    }
}
