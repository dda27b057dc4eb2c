package dev.millrace.formats.internal.xml;

import dev.millrace.formats.internal.document.Candidate;
import dev.millrace.formats.internal.document.Keywords;
import dev.millrace.formats.internal.document.Part;
import dev.millrace.formats.internal.document.Part.Listing;
import dev.millrace.formats.internal.document.TableChoice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tables in the outline of an XML document, or of as much as has been read. */
final class XmlTables {
    private static final Pattern PLURAL = Pattern.compile("(?i).*([^s]s|list)");

    private final XmlPart root;
    private final List<XmlPart> lists = new ArrayList<>();
    private final List<Candidate<XmlTable>> candidates;
    private boolean hasList;
    private boolean isSettled;

    XmlTables(XmlPart root) {
        this.root = root;
        List<RowPath> known = KnownDocuments.rows(root);
        candidates = known.isEmpty() ? choose() : atKnownPaths(known);
    }

    /** Returns what the rows could be, the likeliest first; nothing if the document has none. */
    List<Candidate<XmlTable>> candidates() {
        return candidates;
    }

    /** Tells whether one table is clear from the part read so far. The rest of the document may still add a second. */
    boolean isSettled() {
        return isSettled;
    }

    /** Tells whether the candidates are more than the document as one row. */
    boolean hasList() {
        return hasList;
    }

    private List<Candidate<XmlTable>> atKnownPaths(List<RowPath> paths) {
        List<Candidate<XmlTable>> found = new ArrayList<>();
        for (RowPath path : paths) {
            root.outermost(part -> path.matches(part.path)).stream()
                    .map(part -> Optional.ofNullable(part.dumpedTable))
                    .distinct()
                    .forEach(dumped -> found.add(candidate(
                            dumped.orElse(path.names().get(path.names().size() - 1)),
                            new XmlTable(path, dumped.orElse(null), Set.of(), Set.of(), 0, false))));
        }
        found.sort(Comparator.comparingLong(table -> -table.rows()));
        hasList = !found.isEmpty();
        isSettled = found.size() == 1;
        return found;
    }

    private List<Candidate<XmlTable>> choose() {
        addLists(root);
        List.copyOf(lists).forEach(this::addLikeSiblings);
        TableChoice<XmlPart> choice = new TableChoice<>(root, lists);
        List<XmlPart> chosen =
                choice.candidates(lists.stream().anyMatch(choice::isOfRoot) ? root : innermost(root)).stream()
                        .filter(part -> part.listing != Listing.VALUES || part.rows > 0)
                        .toList();
        hasList = chosen.stream().anyMatch(part -> part.listing != Listing.NONE);
        XmlPart only = chosen.size() == 1 ? chosen.get(0) : null;
        isSettled = only != null
                && (only.listing == Listing.VALUES || (only.listing == Listing.ELEMENTS && choice.isOnlyData(only)));
        return chosen.stream().map(this::candidate).toList();
    }

    private void addLists(XmlPart part) {
        part.listing = Listing.NONE;
        if (part.isInlineSchema()) {
            return;
        } else if (part.repeats && part.isStructured()) {
            XmlPart rows = rowsOfGroup(part, false);
            rows.ancestors().forEach(outer -> outer.listing = Listing.NONE);
            add(rows, Listing.ELEMENTS, rows.count);
        } else if (part.isCalledRow()) {
            add(part, Listing.ELEMENTS, part.count);
        } else if (part.repeats) {
            add(part, Listing.VALUES, part.hasText ? part.count : 0);
        } else if (isEmptyList(part)) {
            add(part, Listing.VALUES, 0);
        } else if (isKeyedByElement(part)) {
            add(part, Listing.POSSIBLE, part.children.size());
        } else {
            part.children.values().forEach(this::addLists);
        }
    }

    private void add(XmlPart list, Listing listing, long rows) {
        list.listing = listing;
        list.rows = rows;
        lists.add(list);
    }

    /** An element with the columns of the rows beside it is a row of another table, even if it comes only once. */
    private void addLikeSiblings(XmlPart list) {
        if (list.listing != Listing.ELEMENTS || list.parent == null || !list.repeats) {
            return;
        }
        for (XmlPart other : list.parent.children.values()) {
            if (!Keywords.isAboutTheFile(other.name)
                    && other.listing == Listing.NONE
                    && Part.areAlike(List.of(list, other))
                    && lists.stream().noneMatch(inner -> inner.ancestors().contains(other))) {
                add(other, Listing.ELEMENTS, other.count);
            }
        }
    }

    /**
     * Passes through elements that hold nothing but attributes and one kind of element, as a series does its observations.
     * Several rows leave a group only if it has attributes, since nothing else would show that they belong together.
     */
    private static XmlPart rowsOfGroup(XmlPart group, boolean outerHasAttributes) {
        XmlPart inner = group.onlyChild();
        if (inner == null
                || group.hasText
                || group.isCalledRow()
                || !inner.isStructured()
                || inner.parents * 2 <= group.count) {
            return group;
        }
        boolean hasAttributes = outerHasAttributes || !group.attributes.isEmpty();
        if (inner.repeats) {
            return hasAttributes ? rowsOfGroup(inner, false) : group;
        }
        XmlPart rows = rowsOfGroup(inner, hasAttributes);
        return rows != inner || !hasAttributes || inner.children.isEmpty() ? rows : group;
    }

    private static boolean isEmptyList(XmlPart part) {
        return !part.hasText
                && part.children.isEmpty()
                && part.attributes.stream().allMatch(Keywords::isAboutTheFile)
                && (PLURAL.matcher(part.name).matches() || Keywords.namesRows(part.name));
    }

    private static boolean isKeyedByElement(XmlPart part) {
        Collection<XmlPart> children = part.children.values();
        return children.size() > 2
                && children.stream()
                        .allMatch(child -> child.isStructured()
                                && child.outermost(inner -> inner.repeats && inner.isStructured())
                                        .isEmpty())
                && Part.areAlike(children);
    }

    /** Returns the document as one row, without the elements that only wrap it; null if it holds nothing. */
    private static @Nullable XmlPart innermost(XmlPart part) {
        List<XmlPart> children = part.children.values().stream()
                .filter(child -> !child.isInlineSchema())
                .toList();
        List<XmlPart> data = children.stream()
                .filter(child -> !Keywords.isAboutTheFile(child.name))
                .toList();
        long aboutTheFile = children.stream()
                .filter(child -> Keywords.isAboutTheFile(child.name) && !Keywords.namesDescription(child.name))
                .mapToLong(XmlPart::size)
                .sum();
        if (data.size() == 1
                && !data.get(0).children.isEmpty()
                && !part.hasText
                && data.get(0).size() > aboutTheFile) {
            return innermost(data.get(0));
        } else if (children.size() != 1 || part.hasText) {
            return children.isEmpty() && part.parent == null ? null : part;
        }
        XmlPart child = children.get(0);
        if (child.isStructured()) {
            return innermost(child);
        } else if (!child.hasText && part.attributes.isEmpty()) {
            return null;
        }
        return child.repeats ? child : part;
    }

    private Candidate<XmlTable> candidate(XmlPart rows) {
        boolean isKeyed = rows.listing == Listing.POSSIBLE;
        RowPath path = RowPath.parse(isKeyed ? rows + "/*" : rows.toString());
        int groupDepth = rows.ancestors().stream()
                .filter(outer -> outer.repeats)
                .mapToInt(outer -> outer.path.size())
                .min()
                .orElse(0);
        return candidate(path.toString(), new XmlTable(path, null, Set.of(), Set.of(), groupDepth, isKeyed));
    }

    private Candidate<XmlTable> candidate(String name, XmlTable withoutColumns) {
        XmlTable table = withoutColumns.withColumnsOf(root);
        EnclosingElements around = new EnclosingElements(table);
        Set<String> columns = new LinkedHashSet<>(table.isKeyed() ? List.of(Candidate.KEY_COLUMN) : List.of());
        long rows = 0;
        for (XmlPart part : root.outermost(table::matches)) {
            rows += part.count;
            columns.addAll(KnownDocuments.hasBareRows(part) ? List.of() : around.columnsAround(part));
            for (String local : part.columns) {
                Map<String, String> qualified =
                        table.sharedNames().contains(local) ? part.qualifiedNames.get(local) : null;
                columns.addAll(qualified == null ? List.of(local) : qualified.values());
            }
            if (part.hasText) {
                columns.add(part.name);
            }
        }
        return new Candidate<>(
                name,
                rows,
                columns.stream().map(XmlEscapes::decodeName).distinct().toList(),
                table);
    }
}
