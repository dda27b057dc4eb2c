package dev.millrace.formats.internal.json;

import dev.millrace.formats.FileTable;
import dev.millrace.formats.internal.document.Candidate;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.input.TableOptions;
import dev.millrace.formats.internal.read.CellFile;
import dev.millrace.formats.internal.read.CellFormat;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * JSON in any layout: an array, one object on each line, objects one after another, or a table inside an object.
 *
 * @param rowsAt the keys that lead to the rows, if the user gave them
 */
public record JsonFormat(@Nullable List<String> rowsAt) implements CellFormat {
    public static final JsonFormat DEFAULT = new JsonFormat(null);

    public static JsonFormat at(String pointer) {
        return new JsonFormat(Pointers.parse(pointer));
    }

    @Override
    public String name() {
        return "json";
    }

    @Override
    public List<String> extensions() {
        return List.of("json", "jsonl", "ndjson", "geojson");
    }

    @Override
    public CellFile inspect(Input input, ReadOptions options) throws IOException {
        JsonInspector inspector = new JsonInspector(input, options);
        if (rowsAt != null && options.table().name() != null) {
            throw Candidate.namedTwice();
        }
        return rowsAt == null ? inspector.inspect() : inspector.inspect(rowsAt);
    }

    @Override
    public boolean listsTables() {
        return true;
    }

    /** Rows that are arrays may lack a header, as those of a grid may. */
    @Override
    public Optional<String> inapplicable(TableOptions options) {
        return options.gridOption().filter(call -> !call.equals("headerRows(0)") && !call.equals("headerRows(1)"));
    }

    @Override
    public List<FileTable> tables(Input input, ReadOptions options) throws IOException {
        return new JsonInspector(input, options).tables();
    }
}
