package dev.millrace.formats.internal.xml;

import dev.millrace.formats.internal.document.Keywords;
import dev.millrace.formats.internal.document.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import org.jspecify.annotations.Nullable;

/** All the elements at one path of a document. */
final class XmlPart extends Part<XmlPart> {
    private static final Set<String> ROW_NAMES = Set.of("row", "record", "item", "entry", "ntry");

    /** In the exports of .NET and Access, each child of these is a row of the table that it is named for. */
    private static final Set<String> DATA_SETS = Set.of("newdataset", "documentelement", "dataroot");

    final List<String> path;
    final String namespace;

    /** The table of a database dump that it lies in. */
    final @Nullable String dumpedTable;

    final Set<String> attributes = new LinkedHashSet<>();
    /** For each local name among its attributes and children, the qualified name in each namespace that has it. */
    final Map<String, Map<String, String>> qualifiedNames = new HashMap<>();

    boolean repeats;
    boolean hasText;

    /** Whether it has been seen as a column that an attribute names. */
    boolean isNamedByAttribute;

    /** How many elements there are, and how many parents they have. */
    long count;

    long parents;

    /** The numbers of the latest parent, and of the latest element that had text. */
    long latestParent = -1;

    long latestWithText;

    XmlPart(String name, String namespace, @Nullable XmlPart parent, @Nullable String dumpedTable) {
        super(name, parent);
        this.namespace = namespace;
        this.dumpedTable = dumpedTable;
        path = parent == null
                ? List.of(name)
                : Stream.concat(parent.path.stream(), Stream.of(name)).toList();
    }

    @Override
    protected boolean isNamedAsRows() {
        return listing == Listing.ELEMENTS
                && (ROW_NAMES.contains(name.toLowerCase(Locale.ROOT))
                        || (parent != null && parent.children.size() == 1 && Keywords.namesRows(parent.name)));
    }

    /** Tells whether it could hold columns. A text in some language is still one value. */
    boolean isStructured() {
        return !columns.isEmpty() && !(hasText && columns.size() == 1 && attributes.contains("lang"));
    }

    /** Tells whether one alone is a row: {@code row} in anything, {@code car} in {@code cars}, or what holds fields. */
    boolean isCalledRow() {
        XmlPart only = onlyChild();
        if (parent == null || !isStructured()) {
            return false;
        } else if (children.values().stream().anyMatch(XmlPart::isField)) {
            return !Keywords.namesFieldList(name);
        } else if (attributes.isEmpty() && only != null && only.repeats && only.isStructured()) {
            return false;
        }
        String own = name.toLowerCase(Locale.ROOT);
        String outer = parent.name.toLowerCase(Locale.ROOT);
        return ROW_NAMES.contains(own)
                || DATA_SETS.contains(outer)
                || List.of(own + "s", own + "es", own.replaceFirst("y$", "") + "ies", own + "list", "arrayof" + own)
                        .contains(outer);
    }

    /** Tells whether it is a column of its parent, as {@code <field name="id">1</field>} is. */
    boolean isField() {
        return isNamedByAttribute && hasText;
    }

    /** Tells whether it is an XML Schema inside a document of data. */
    boolean isInlineSchema() {
        return namespace.equals(XMLConstants.W3C_XML_SCHEMA_NS_URI)
                && parent != null
                && !parent.namespace.equals(namespace);
    }

    @Nullable
    XmlPart onlyChild() {
        return children.size() == 1 ? children.values().iterator().next() : null;
    }

    void addName(XmlNames.Name name) {
        if (columns.contains(name.local())) {
            qualifiedNames
                    .computeIfAbsent(name.local(), local -> new TreeMap<>())
                    .computeIfAbsent(name.namespace(), namespace -> name.qualified());
        }
    }

    /** Returns the local names that several namespaces have in this part, or in one below it. */
    Stream<String> sharedNames() {
        return Stream.concat(
                qualifiedNames.entrySet().stream()
                        .filter(local -> local.getValue().size() > 1)
                        .map(Map.Entry::getKey),
                children.values().stream().flatMap(XmlPart::sharedNames));
    }

    /** Returns the parts at or below this one that pass a test, but none inside another. */
    List<XmlPart> outermost(Predicate<XmlPart> test) {
        List<XmlPart> found = new ArrayList<>();
        addOutermost(test, found);
        return found;
    }

    private void addOutermost(Predicate<XmlPart> test, List<XmlPart> found) {
        if (test.test(this)) {
            found.add(this);
        } else {
            children.values().forEach(child -> child.addOutermost(test, found));
        }
    }

    @Override
    public String toString() {
        return "/" + String.join("/", path);
    }
}
