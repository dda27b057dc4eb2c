package dev.millrace.jdbc.internal.dialect;

import dev.millrace.Type;
import dev.millrace.internal.table.Batches;
import dev.millrace.jdbc.internal.catalog.DeclaredType;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * A table of rows on their way into a target: some of the target's columns, and each row's position in the input. The
 * statements that publish it do not care who filled it.
 *
 * @param position the name of the column that holds a row's position, counted from 0
 */
public record Stage(TableId id, List<TableColumn> columns, String position) implements Serializable {
    /** The names that {@link #uniqueName} gives. */
    public static final String NAME = "millrace_[0-9a-f]{32}";

    public Stage(TableId id, List<TableColumn> columns) {
        this(id, columns, unusedName("millrace_row", columns));
    }

    /** Returns a name that no other run has. */
    public static String uniqueName() {
        return "millrace_" + UUID.randomUUID().toString().replace("-", "");
    }

    /** Returns the table that shows an ordinary stage to be in use. For a stage that several processes fill, it lists the stored parts. */
    public static TableId companionOf(TableId stage) {
        return stage.sibling(stage.name() + "_parts");
    }

    public static TableColumn numberColumn(String name) {
        return TableColumn.plain(name, DeclaredType.parse("bigint").holding(Type.INTEGER), false);
    }

    private static String unusedName(String wanted, List<TableColumn> columns) {
        return TableColumn.names(columns).stream().anyMatch(wanted::equalsIgnoreCase)
                ? unusedName(wanted + "_", columns)
                : wanted;
    }

    /** Returns the stage's own columns, with the position last. They have no defaults, and generate nothing. */
    public List<TableColumn> allColumns() {
        List<TableColumn> bare = Lists.map(columns, column -> TableColumn.plain(column.name(), column.type(), true));
        return Lists.concat(bare, List.of(numberColumn(position)));
    }

    /** Returns the same table, as if it had only the columns that pass a test. */
    public Stage only(Predicate<TableColumn> test) {
        return new Stage(id, columns.stream().filter(test).toList(), position);
    }

    /** Returns a writer that numbers its rows. */
    public RowWriter writer(Session session, long firstPosition) {
        RowWriter rows = session.dialect().writer(session, id, allColumns());
        AtomicLong next = new AtomicLong(firstPosition);
        return rows.writingBy(batch -> {
            rows.write(batch.withColumn(batch.width(), Batches.sequence(next.getAndAdd(batch.size()), batch.size())));
        });
    }
}
