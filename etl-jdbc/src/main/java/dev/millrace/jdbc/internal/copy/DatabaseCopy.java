package dev.millrace.jdbc.internal.copy;

import static dev.millrace.internal.text.Errors.mistake;

import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.RunReport;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableName;
import dev.millrace.jdbc.internal.connect.Transaction;
import dev.millrace.jdbc.internal.connect.TransactionManager;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import dev.millrace.jdbc.internal.dialect.Tables;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.jdbc.internal.load.LoadMode;
import dev.millrace.jdbc.internal.load.LoadSpec;
import dev.millrace.jdbc.internal.load.TableLoad;
import dev.millrace.jdbc.internal.load.mode.Append;
import dev.millrace.jdbc.internal.load.mode.Replace;
import dev.millrace.jdbc.internal.load.mode.Upsert;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One copy of tables: from one transaction of the source, which holds a snapshot, into one of the target. */
public final class DatabaseCopy {
    private static final String WHAT = "The copy";

    /** The report of each table in the order of loading, and a sentence for each thing that was left out. */
    public record Result(Map<String, RunReport> tables, List<String> leftOut) {}

    private final TransactionManager target;

    private final CopyPlan plan;
    private final TargetTables tables;

    private DatabaseCopy(TransactionManager target, Traits source, List<SourceTable> copied) {
        this.target = target;
        this.plan = target.open(WHAT).commitAfter(session -> new CopyPlan(source, session, copied));
        Transaction transaction = target.enclosingTransaction().orElseThrow();
        this.tables = target.open(WHAT).commitAfter(session -> new TargetTables(transaction, plan));
    }

    public static List<String> tableNames(TransactionManager source) {
        return source.open("Listing the tables").commitAfter(SourceTable::all).stream()
                .map(TableId::name)
                .toList();
    }

    /** Copies the named tables or, if none is named, all. */
    public static Result run(TransactionManager source, TransactionManager target, List<TableName> names) {
        if (source.source().isSameAs(target.source())) {
            throw mistake(
                    "copyTo(...) would copy the tables onto themselves. Connect to the target with a URL of its own.");
        }
        List<String> leftOut = new ArrayList<>();
        try (Transaction snapshot = source.open("Reading the tables")) {
            List<SourceTable> tables = snapshot.explaining(() -> {
                List<TableId> chosen = choose(snapshot.session(), names, leftOut);
                begin(snapshot, chosen);
                return chosen.stream()
                        .map(table -> SourceTable.read(snapshot, table))
                        .toList();
            });
            return target.transaction(
                    inside -> new DatabaseCopy(inside, snapshot.session().traits(), tables).copy(leftOut));
        }
    }

    /** A transaction of the caller's keeps the isolation that it has. */
    private static void begin(Transaction snapshot, List<TableId> tables) {
        Session session = snapshot.session();
        snapshot.begin(false);
        if (snapshot.isOwner() && !session.isJoined()) {
            session.dialect().holdSnapshot(session, tables);
        }
    }

    private static List<TableId> choose(Session session, List<TableName> names, List<String> leftOut) {
        if (!names.isEmpty()) {
            Tables known = session.tables();
            return names.stream()
                    .map(name -> known.locate(name).orElseThrow(() -> known.missing(name, "so it cannot be copied")))
                    .distinct()
                    .toList();
        }
        List<TableId> all = SourceTable.all(session);
        if (all.isEmpty()) {
            throw mistake(
                    "The source has no tables in its current schema. Name the schema in its URL, or the tables in copyTo(...).");
        }
        List<String> others = session.catalog().tables(null, session.catalog().currentSchema()).stream()
                .filter(table -> !all.contains(table) && !table.name().matches("(?i)(sqlite|millrace)_.*"))
                .map(TableId::name)
                .sorted()
                .toList();
        if (!others.isEmpty()) {
            leftOut.add("The views and the like: " + String.join(", ", others) + ".");
        }
        return all;
    }

    private Result copy(List<String> leftOut) {
        onTarget(tables::prepare);
        Map<String, RunReport> reports = new LinkedHashMap<>();
        for (TableId table : tables.parentsFirst()) {
            RunReport report = fill(table);
            onTarget(() -> tables.filled(table, report.rowsWritten()));
            reports.put(plan.source(table).name(), report);
        }
        for (TableId table : tables.parentsFirst()) {
            if (tables.isMerged(table) && tables.isUnchecked(table)) {
                load(table, upsert(table, true));
            }
        }
        onTarget(tables::finish);
        leftOut.addAll(plan.leftOut);
        if (!plan.created.isEmpty()) {
            leftOut.add("Any checks, triggers, routines, comments and grants.");
        }
        return new Result(reports, leftOut);
    }

    /** With its foreign keys off, a table only gets rows. Those that the source has lost are deleted afterwards. */
    private RunReport fill(TableId table) {
        if (!tables.isUnchecked(table)) {
            return load(table, tables.isMerged(table) ? new Replace(Slice.WHOLE) : new Append());
        }
        onTarget(() -> tables.suspend(List.of(table)));
        try {
            RunReport report = load(table, tables.isMerged(table) ? upsert(table, false) : new Append());
            onTarget(tables::resume);
            return report;
        } catch (RuntimeException | Error e) {
            Sql.despiteInterrupt(() -> Sql.quietly(tables::resume));
            throw e;
        }
    }

    private LoadMode upsert(TableId table, boolean deletesMissing) {
        List<List<String>> keys = plan.definition(table).keys();
        if (keys.isEmpty()) {
            throw mistake(
                    table.name() + " has no key by which to replace its rows. Drop the tables, and copy them afresh.");
        }
        return new Upsert(keys.get(0), deletesMissing);
    }

    private RunReport load(TableId table, LoadMode mode) {
        LoadSpec spec = LoadSpec.of(plan.source(table).targetName(), mode).with(LoadSpec.Option.ALLOW_EMPTY);
        try {
            return Pipeline.from(plan.rows(table)).load(new TableLoad(target, spec));
        } catch (EtlException e) {
            String advice = " A copy has no steps and no rejects: to use them, leave " + spec.table()
                    + " out of copyTo(...) and load it by query(...)."
                    + (tables.isMerged(table) ? TargetTables.AFRESH : "");
            throw e.kind() != EtlException.Kind.BAD_INPUT
                    ? e
                    : new EtlException(e.kind(), e.getMessage() + advice, e, e.report(), e.problems());
        }
    }

    private void onTarget(Runnable work) {
        target.open(WHAT).commitAfter(session -> {
            work.run();
            return true;
        });
    }
}
