package dev.millrace.formats.internal.json;

import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.formats.internal.document.Candidate;
import dev.millrace.formats.internal.document.Keywords;
import dev.millrace.formats.internal.document.Part.Listing;
import dev.millrace.formats.internal.document.TableChoice;
import dev.millrace.formats.internal.json.JsonTable.Form;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The tables in the outline of a file that is one JSON value. */
final class JsonTables {
    private final JsonPart root;
    private final List<JsonPart> lists;

    JsonTables(JsonPart root) {
        this.root = root;
        lists = root.lists().toList();
        List<JsonPart> fieldLists = lists.stream()
                .filter(list -> Keywords.namesFieldList(list.name) && list.width == 0 && !list.names.isEmpty())
                .toList();
        lists.stream().filter(list -> list.width > 0).forEach(rows -> nameColumns(rows, fieldLists));
    }

    /** Returns what the rows could be, the likeliest first. */
    List<Candidate<JsonTable>> candidates() {
        if (root.listing != Listing.NONE) {
            return List.of(root.toCandidate());
        }
        // The root is no list, so among the candidates it stands for the one row.
        return new TableChoice<>(root, lists)
                .candidates(root).stream()
                        .map(part -> part == root
                                ? new Candidate<>("/", 1, List.copyOf(root.columns), JsonTable.TOP_LEVEL)
                                : part.toCandidate())
                        .toList();
    }

    /** Returns the list of a name, whether or not it is a candidate. */
    Optional<JsonTable> named(String name) {
        return lists.stream()
                .map(JsonPart::toCandidate)
                .filter(list -> list.name().equals(name))
                .map(Candidate::table)
                .findFirst();
    }

    /** Returns the paths of what stands beside a table. */
    List<String> beside(JsonTable table) {
        return lists.stream()
                .filter(list -> list.toCandidate().table().equals(table))
                .flatMap(list -> Stream.concat(
                        TableChoice.passedOver(Set.of(list)).stream()
                                .filter(part -> part != list.keys)
                                .map(JsonPart::path),
                        Stream.ofNullable("1".equals(list.step) ? Pointers.append(list.path(), "0") : null)))
                .map(Pointers::format)
                .toList();
    }

    /** Rows that are arrays take their names from a field list of their length, at best from one beside them. */
    private static void nameColumns(JsonPart rows, List<JsonPart> fieldLists) {
        Optional<JsonPart> fields = fieldLists.stream()
                .filter(list -> list.names.size() == rows.width)
                .min(Comparator.comparing(list -> list.parent != rows.parent));
        if (fields.isEmpty() || rows.parent == null) {
            return;
        }
        if (!fields.get().names.equals(rows.names)) {
            rows.form = Form.ARRAYS;
            rows.names = fields.get().names;
            rows.rows = rows.members;
        }
        rows.headerInDoubt = false;
        rows.listing = Listing.RECORDS;
        // This is where pandas puts the labels of the rows.
        JsonPart index = rows.parent.children.get("index");
        if (index != null && index.token == JsonToken.START_ARRAY && index.members == rows.rows && !index.counts) {
            rows.keys = index;
        }
    }
}
