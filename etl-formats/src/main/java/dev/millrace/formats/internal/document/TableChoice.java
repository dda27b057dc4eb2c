package dev.millrace.formats.internal.document;

import dev.millrace.formats.internal.document.Part.Listing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rule for JSON and XML: the table is the one list that carries the document. Lists that only describe it are left
 * aside; any other list competes, and so does the document as one record.
 */
public final class TableChoice<P extends Part<P>> {
    /** A list carries a document if it holds more than so many times the values beside it. */
    private static final int MARGIN = 4;

    /** A list of links or fields with more entries than this, and than the table has cells, may well be data. */
    private static final int LONGEST_DESCRIPTION = 20;

    private final P root;
    private final List<P> lists;
    private final List<P> data = new ArrayList<>();
    private final Set<P> descriptions = new LinkedHashSet<>();

    /** Takes an outline and its outermost lists. */
    public TableChoice(P root, List<P> lists) {
        this.root = root;
        this.lists = lists;
        List<P> tables = largestFirst(lists.stream().filter(list -> list.listing != Listing.VALUES));
        Set<P> aroundAll =
                new HashSet<>(tables.isEmpty() ? List.of() : tables.get(0).ancestors());
        tables.forEach(table -> aroundAll.retainAll(table.ancestors()));
        tables.forEach(table -> (describes(table, aroundAll) ? descriptions : data).add(table));
    }

    /** Tells whether a list is the only one so far that could be data. */
    public boolean isOnlyData(P list) {
        return data.equals(List.of(list));
    }

    /**
     * Returns what the rows could be, the likeliest first. If there are several, the user must choose.
     *
     * @param record the document as one row; null if it holds nothing
     */
    public List<P> candidates(@Nullable P record) {
        List<P> whole = record == null ? List.of() : List.of(record);
        Optional<P> plain =
                data.isEmpty() ? lists.stream().filter(this::isPlainTable).findFirst() : Optional.empty();
        if (plain.isPresent()) {
            return List.of(plain.get());
        }
        List<P> tables = data.isEmpty() ? List.copyOf(descriptions) : rivals();
        if (tables.isEmpty() || carry(tables)) {
            return tables.isEmpty() ? whole : tables;
        } else if (data.stream().allMatch(table -> table.listing == Listing.POSSIBLE)) {
            return whole;
        }
        boolean listsFirst = tables.get(0).isNamedAsRows() || size(tables) >= valuesBeside(tables, false);
        if (listsFirst && tables.size() > 1 && !lieInRecord(tables)) {
            return tables;
        }
        return (listsFirst
                        ? Stream.concat(tables.stream(), whole.stream())
                        : Stream.concat(whole.stream(), tables.stream()))
                .distinct()
                .toList();
    }

    /** Returns the parts that hold no rows of a table, though their parents do. */
    public static <P extends Part<P>> List<P> passedOver(Collection<P> rows) {
        Set<P> around = new LinkedHashSet<>();
        rows.forEach(part -> around.addAll(part.ancestors()));
        return around.stream()
                .flatMap(outer -> outer.children.values().stream())
                .filter(part -> !around.contains(part) && !rows.contains(part))
                .toList();
    }

    private boolean describes(P list, Set<P> aroundAll) {
        return Keywords.isDescription(list)
                || (list.listing == Listing.POSSIBLE && Keywords.isAboutTheFile(list.name))
                || list.ancestors().stream()
                        .anyMatch(outer -> (outer != root && Keywords.namesDescription(outer.name))
                                || (!aroundAll.contains(outer) && Keywords.namesEnvelope(outer.name)));
    }

    private List<P> rivals() {
        long longest = Math.max(LONGEST_DESCRIPTION, data.get(0).size());
        return largestFirst(Stream.concat(data.stream(), descriptions.stream().filter(list -> list.rows > longest)));
    }

    /** An empty list is a table with no rows today. A list of plain values is one only where there is nothing else. */
    private boolean isPlainTable(P list) {
        if (list.listing != Listing.VALUES || Keywords.isAboutTheFile(list.name) || lieInRecord(List.of(list))) {
            return false;
        }
        return list.rows == 0
                ? valuesBeside(List.of(list), true) == 0 || list.isNamedAsRows()
                : valuesBeside(List.of(list), false) == 0 && list.size() > MARGIN * (root.size() - list.size());
    }

    private boolean carry(List<P> tables) {
        P largest = tables.get(0);
        if (lieInRecord(tables)) {
            return false;
        } else if (data.isEmpty()) {
            return valuesBeside(tables, true) == 0;
        }
        long beside = valuesBeside(tables, false);
        return beside == 0
                || (tables.size() == 1 && largest.isNamedAsRows())
                || (largest.listing == Listing.ELEMENTS ? size(tables) >= beside : size(tables) > MARGIN * beside);
    }

    /**
     * Tells whether a list is a part of one record, since an identifier stands beside it, or it is called the lines of the
     * values that do. An API puts ids of its own beside its {@code data}, so there only {@code id} itself counts.
     */
    private boolean lieInRecord(List<P> tables) {
        P list = tables.get(0);
        boolean isAnswer = list.isNamedAsRows() && !Keywords.namesItems(list.name);
        return list.ancestors().stream()
                        .flatMap(outer -> outer.children.values().stream())
                        .filter(part -> !tables.contains(part))
                        .anyMatch(part ->
                                isAnswer ? part.name.equalsIgnoreCase("id") : Keywords.namesIdentifier(part.name))
                || (Keywords.namesLines(list.name) && valuesBeside(tables, false) > 0)
                || isOfRoot(list);
    }

    /** Tells whether a list is the items or lines of a root such as {@code <order id="7">}. */
    public boolean isOfRoot(P list) {
        return (Keywords.namesItems(list.name) || Keywords.namesLines(list.name))
                && root.columns.stream()
                        .anyMatch(
                                name -> !root.children.containsKey(name) && Keywords.namesIdentifier(root.name + name));
    }

    /** Counts the values that would be passed over, other than those about the file. */
    private long valuesBeside(List<P> tables, boolean withTitles) {
        return passedOver(new HashSet<>(tables)).stream()
                .filter(part -> withTitles || part.size() > 1 || !Keywords.namesTitle(part.name))
                .mapToLong(this::dataValues)
                .sum();
    }

    private long dataValues(P part) {
        return descriptions.contains(part) || Keywords.isAboutTheFile(part.name)
                ? 0
                : part.values
                        + part.children.values().stream()
                                .mapToLong(this::dataValues)
                                .sum();
    }

    private long size(List<P> tables) {
        return tables.stream().mapToLong(Part::size).sum();
    }

    private List<P> largestFirst(Stream<P> tables) {
        return tables.sorted(Comparator.comparingLong(table -> -table.size())).toList();
    }
}
