package dev.millrace.formats.internal.xml;

import dev.millrace.formats.internal.document.Candidate;
import java.io.Serializable;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which elements of a document are the rows.
 *
 * @param dumpedTable the table of a database dump that they must lie in
 * @param ownColumns the names that the rows were seen to have, which an attribute around them cannot take
 * @param sharedNames the names in the rows that several namespaces have
 * @param groupDepth the depth of the outermost element that repeats around the rows, or 0
 * @param isKeyed whether each row's element is named for its key
 */
record XmlTable(
        RowPath path,
        @Nullable String dumpedTable,
        Set<String> ownColumns,
        Set<String> sharedNames,
        int groupDepth,
        boolean isKeyed)
        implements Serializable {

    /** Returns the table at a path, with the names that an outline has there. */
    static XmlTable at(RowPath path, XmlPart root) {
        return new XmlTable(path, null, Set.of(), Set.of(), 0, false).withColumnsOf(root);
    }

    XmlTable withColumnsOf(XmlPart root) {
        Set<String> own = new HashSet<>();
        Set<String> shared = new HashSet<>();
        boolean inherits = false;
        for (XmlPart rows : root.outermost(this::matches)) {
            own.addAll(rows.columns);
            own.add(rows.hasText ? rows.name : Candidate.KEY_COLUMN);
            rows.sharedNames().forEach(shared::add);
            inherits |= rows.path.size() > 2;
        }
        // The names are kept only where they are needed, since a run holds this for each of its files.
        return new XmlTable(
                path, dumpedTable, inherits ? Set.copyOf(own) : Set.of(), Set.copyOf(shared), groupDepth, isKeyed);
    }

    boolean matches(XmlPart part) {
        return path.matches(part.path) && (dumpedTable == null || dumpedTable.equals(part.dumpedTable));
    }

    /** Tells whether a part is one of the elements that group the rows. */
    boolean isGroup(XmlPart part) {
        int depth = part.path.size();
        return groupDepth > 0
                && depth >= groupDepth
                && depth < path.names().size()
                && path.names().subList(0, depth).equals(part.path);
    }
}
