package dev.millrace.jdbc.internal.load.mode;

import dev.millrace.Origin;
import dev.millrace.internal.plan.RejectedRows;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.dialect.KeyedStatements;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.load.Load;
import dev.millrace.jdbc.internal.load.LoadPlan;
import dev.millrace.jdbc.internal.load.RowFitter;
import dev.millrace.jdbc.internal.load.StagingTable;
import dev.millrace.spi.Batch;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the keys that a table has and its input lacks. The key of a rejected row is not missing. */
record MissingKeys(Load load, KeyedStatements sql) {

    /** Returns the missing keys in a stage of their own, if there are any. */
    Optional<Comparison.Found> find(Stage input) {
        LoadPlan plan = load.plan();
        AtomicReference<@Nullable Origin> unknown = new AtomicReference<>();
        List<StagingTable> rejected = rejectedKeys(origin -> unknown.compareAndSet(null, origin));
        StagingTable missing = load.keyStage(plan.keys());
        List<Stage> present = Lists.concat(List.of(input), Lists.map(rejected, StagingTable::stage));
        long count = load.session().update(sql.copyKeys(sql.missingFrom(present), missing.stage()));
        rejected.forEach(StagingTable::drop);
        if (count > 0 && unknown.get() != null) {
            String doubt = unknown
                    + ": the row was rejected and its key is not known, so deleteMissing() cannot tell whether it is one of the "
                    + count + " that " + plan.name()
                    + " has and the input lacks. Mend the row, or load without deleteMissing() this time.";
            if (!load.isDryRun()) {
                throw Errors.badInput(doubt);
            }
            // A dry run goes on, so that it can list its bad rows.
            load.context().note("The load would fail. " + doubt);
        }
        if (count == 0 || unknown.get() != null) {
            missing.drop();
            return Optional.empty();
        } else if (load.session().exists(sql.keysWithNull(missing.stage()))) {
            throw Errors.mistake(plan.name() + " has rows with a null in " + Messages.quoteAll(plan.keys())
                    + ", which deleteMissing() cannot match with the input. Delete them, or give them their keys.");
        }
        missing.analyze();
        return Optional.of(new Comparison.Found(missing, count));
    }

    /** Returns a stage of the rejected rows' keys, if there are such rows, and tells of those whose keys are unknown. */
    private List<StagingTable> rejectedKeys(Consumer<Origin> unknown) {
        RejectedRows rows = load.context().rejectedRows();
        if (rows.isEmpty()) {
            return List.of();
        }
        StagingTable keys = load.keyStage(load.plan().keys());
        keys.fill(writer -> {
            RowFitter fitter = new RowFitter(load, writer::flush, () -> {});
            Consumer<Batch> write = batch -> {
                Batch known = fitter.keysOf(batch, unknown);
                if (known.size() > 0) {
                    writer.write(known);
                }
            };
            rows.forEach(write, unknown);
        });
        return List.of(keys);
    }
}
