package dev.millrace.jdbc.internal.copy;

import dev.millrace.Pipeline;
import dev.millrace.Schema;
import dev.millrace.Source;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.catalog.TableName;
import dev.millrace.jdbc.internal.connect.Transaction;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.query.TableSource;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A table that is to be copied, as its own database has it.
 *
 * @param values the types and bounds in which its columns' values are read
 * @param indexes the columns of its indexes that are no keys, by name
 * @param inCapitals whether its database puts plain names in capitals
 */
record SourceTable(
        Transaction snapshot,
        TableInfo info,
        Schema values,
        Map<String, List<String>> indexes,
        List<ForeignKey> foreignKeys,
        boolean inCapitals) {

    /** Lists the tables of the current schema by name, without those in which loads keep their state. */
    static List<TableId> all(Session session) {
        return session.catalog().baseTables().stream()
                .filter(table -> !table.name().matches("(?is)millrace_.*"))
                .sorted(Comparator.comparing(TableId::name))
                .toList();
    }

    static SourceTable read(Transaction snapshot, TableId table) {
        Session session = snapshot.session();
        TableInfo info = session.catalog().describeSource(table);
        // Where any column may hold any value, only the rows tell the types.
        String rows = session.traits().queries() == Traits.Queries.STREAMED ? " where 1 = 0" : "";
        String query = session.statements(table).selectAll(info.columns()) + rows;
        Schema values =
                Pipeline.from(new TableSource(snapshot, table.name(), query)).schema();
        Map<String, List<String>> indexes =
                new LinkedHashMap<>(session.catalog().indexes(table));
        session.catalog().partialIndexes(table).forEach(name -> indexes.put(name, List.of()));
        boolean inCapitals =
                session.withConnection(connection -> connection.getMetaData().storesUpperCaseIdentifiers());
        return new SourceTable(
                snapshot, info, values, indexes, session.catalog().foreignKeys(table), inCapitals);
    }

    Source rows(List<TableColumn> columns) {
        return new TableSource(
                snapshot, name(), snapshot.session().statements(info.id()).selectAll(columns));
    }

    String name() {
        return info.id().name();
    }

    /** Returns the name as a user would write it for a load, so that the target treats its case as usual. */
    TableName targetName() {
        return new TableName(name(), List.of(new TableName.Part(plain(name()), false)));
    }

    /** Returns one of its names without the capitals that only its database gave it. */
    String plain(String name) {
        return inCapitals && name.matches("[A-Z0-9_]+") ? name.toLowerCase(Locale.ROOT) : name;
    }
}
