package dev.millrace.formats.internal.json;

import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.formats.internal.document.Candidate;
import dev.millrace.formats.internal.document.Keywords;
import dev.millrace.formats.internal.document.Part;
import dev.millrace.formats.internal.json.JsonTable.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A value of a JSON document that no array holds. */
final class JsonPart extends Part<JsonPart> {
    /** Its first token. */
    final JsonToken token;

    Form form = Form.OBJECTS;

    /** The step from it to its rows, unless they are simply its elements. */
    @Nullable
    String step;

    /** The keys or elements that it has. */
    long members;

    /** The first token of all its members that are not null; {@link JsonToken#NOT_AVAILABLE} if they differ. */
    JsonToken memberToken = JsonToken.VALUE_NULL;

    /** Whether its keys, or its elements, are 0, 1, 2 and so on, and so tell nothing. */
    boolean counts = true;

    /** Whether each key starts with a digit. */
    boolean hasFiguresForKeys = true;

    /** Tells apart objects whose keys, or their order, differ. */
    long keysHash;

    /** The names that it lists, if it is a field list; or the header of its rows, if they are arrays. */
    List<String> names = List.of();

    boolean headerInDoubt;

    /** The length of its first row, if its rows are arrays. */
    int width;

    /** Whether it has rows with keys of their own. */
    boolean isKeyed;

    @Nullable
    JsonPart keys;

    JsonPart(String name, @Nullable JsonPart parent, JsonToken token) {
        super(name, parent);
        this.token = token;
    }

    @Override
    protected boolean isNamedAsRows() {
        // A few arrays or keyed objects under such a name may still be a value of one record.
        return Keywords.namesRows(name) && (listing != Listing.POSSIBLE || form == Form.ARRAYS_UNDER_HEADER);
    }

    void countMember(JsonToken first) {
        members++;
        JsonToken kind =
                first.isNumeric() ? JsonToken.VALUE_NUMBER_INT : first.isBoolean() ? JsonToken.VALUE_TRUE : first;
        if (kind != JsonToken.VALUE_NULL && kind != memberToken) {
            memberToken = memberToken == JsonToken.VALUE_NULL ? kind : JsonToken.NOT_AVAILABLE;
        }
    }

    /** Returns the outermost lists at or in it. */
    Stream<JsonPart> lists() {
        return listing != Listing.NONE
                ? Stream.of(this)
                : children.values().stream().flatMap(JsonPart::lists);
    }

    List<String> path() {
        return parent == null ? List.of() : Pointers.append(parent.path(), name);
    }

    Candidate<JsonTable> toCandidate() {
        JsonTable table = new JsonTable(
                step == null ? path() : Pointers.append(path(), step),
                true,
                form,
                form == Form.VALUES || form == Form.OBJECTS ? List.of() : names,
                headerInDoubt,
                keys == null ? null : keys.path());
        List<String> all = new ArrayList<>(isKeyed || keys != null ? List.of(Candidate.KEY_COLUMN) : List.of());
        if (form == Form.VALUES) {
            all.add(table.valueColumn());
        } else if (form == Form.OBJECTS || form.isByColumn()) {
            all.addAll(columns);
        } else {
            IntStream.range(0, width).mapToObj(table::column).forEach(all::add);
        }
        return new Candidate<>(Pointers.format(table.path()), rows, all, table);
    }
}
