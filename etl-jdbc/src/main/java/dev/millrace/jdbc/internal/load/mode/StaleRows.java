package dev.millrace.jdbc.internal.load.mode;

import dev.millrace.internal.text.Errors;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.connect.Transaction;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.dialect.Values;
import dev.millrace.jdbc.internal.load.Load;
import dev.millrace.jdbc.internal.load.StagingTable;
import java.util.List;

/**
 * The rows of a replaced or mirrored table that the input lacks but that other rows still reference. A later load of the
 * transaction may remove those references, so the rows' keys are kept in a stage until the commit.
 */
record StaleRows(Load load, List<ForeignKey> references, List<String> key, StagingTable keys)
        implements Transaction.Deferred {

    /** Deletes the rows of a slice, now where nothing references them and else at the commit, and returns their number. */
    static long remove(Load load, List<ForeignKey> references, List<String> key, Slice rows) {
        Session session = load.session();
        TableId table = load.plan().id();
        if (references.isEmpty()) {
            session.markWritten();
            return session.update(load.statements().delete(rows), rows.values());
        }
        // The stage comes before the first write, after which an H2 file would need a second connection for it.
        StagingTable keys = load.keyStage(key);
        session.markWritten();
        awaitChildren(session, table, rows);
        long deleted = session.update(load.statements().deleteUnreferenced(rows, references), rows.values());
        long left = session.update(session.statements(table, key).copyKeys(rows, keys.stage()), rows.values());
        if (left == 0) {
            keys.drop();
        } else {
            keys.analyze();
            load.transaction().defer(table, new StaleRows(load, references, key, keys));
        }
        return deleted + left;
    }

    /**
     * Waits for the sessions that are adding references to some rows, and keeps others from starting. A delete that did the
     * waiting itself would cascade into what they added.
     */
    static void awaitChildren(Session session, TableId table, Slice slice) {
        if (session.traits().references() != Traits.References.EACH_STATEMENT) {
            session.number(session.statements().lockRows(table, slice.inside()), slice.values());
        }
    }

    @Override
    public boolean advance() {
        return load.session().update(load.statements().deleteUnreferenced(rows(), references)) > 0;
    }

    @Override
    public void finish() {
        String refusal = load.plan().name()
                + (load.plan().keys().isEmpty() ? " cannot be replaced" : " cannot mirror the input");
        for (ForeignKey reference : references) {
            String child = reference.child().name();
            load.session().first(load.statements().referenced(rows(), reference, key), row -> {
                throw Errors.badInput(refusal + ": the input lacks its row with " + String.join(", ", key) + " "
                        + Values.quoteFirst(row, key.size()) + ", which " + child
                        + " still references. Keep that row, or replace " + child
                        + " after it in the same transaction(...).");
            });
        }
        discard();
    }

    @Override
    public void discard() {
        keys.drop();
    }

    private Slice rows() {
        return load.session().statements(load.plan().id(), key).staged(keys.stage());
    }
}
