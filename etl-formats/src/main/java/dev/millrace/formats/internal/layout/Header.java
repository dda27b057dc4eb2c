package dev.millrace.formats.internal.layout;

import dev.millrace.internal.text.Names;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The header of a table, and what it asks of the rows.
 *
 * @param names a distinct name for each column
 * @param written each name as the file has it; empty for a column that has none, which is dropped if it holds nothing
 * @param columns the names, less those of columns with no name and no value in the first rows
 * @param line the header's first line; 0 if the table has none
 * @param dataLine rows that start before this line are not data
 * @param fewestFields how many fields a row of CSV must have
 * @param spareFields how many empty fields it may have past the last column
 */
public record Header(
        List<String> names,
        List<String> written,
        List<String> columns,
        long line,
        long dataLine,
        int fewestFields,
        int spareFields)
        implements Serializable {
    static final Header NONE = new Header(List.of(), List.of(), List.of(), 0, Long.MAX_VALUE, 0, 0);

    /** Tells whether a row may have so many fields, given how many there are up to the last that holds something. */
    public boolean accepts(int fields, int reach) {
        return fields >= fewestFields && reach <= names.size() && fields - names.size() <= spareFields;
    }

    /** A blank name becomes {@code column_3}, a repeated one {@code stop_2}; neither takes a name that the header has. */
    static List<String> distinct(List<String> written) {
        Set<String> taken = new HashSet<>();
        written.forEach(name -> taken.add(Names.fold(name)));
        Map<String, Integer> suffixes = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (String own : written) {
            String stem = own.isEmpty() ? "column_" + (names.size() + 1) : own;
            int suffix = suffixes.getOrDefault(stem, 0) + 1;
            String name = suffix == 1 ? stem : stem + "_" + suffix;
            while (!name.equals(own) && !taken.add(Names.fold(name))) {
                name = stem + "_" + ++suffix;
            }
            // A made-up name must not count as the first use of a written one.
            suffixes.put(stem, own.isEmpty() ? 0 : suffix);
            names.add(name);
        }
        return List.copyOf(names);
    }
}
