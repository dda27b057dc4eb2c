package dev.millrace.internal.run;

import dev.millrace.EtlException;
import dev.millrace.RunReport;
import dev.millrace.internal.plan.MergedKeys;
import dev.millrace.internal.plan.RunSettings;
import dev.millrace.internal.plan.StepContext;
import dev.millrace.spi.BadRow;
import dev.millrace.spi.RunContext;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The work of one source, step or sink on one part of its rows, perhaps in another JVM than the run's own. */
public final class PartRun implements AutoCloseable {

    /**
     * What the work must know of its run.
     *
     * @param mostBadRows how many bad rows the whole run allows; negative if they have nowhere to go
     */
    public record Rules(long mostBadRows, long memoryBudget) implements Serializable {

        /** Returns the rules for a context that the run has handed out. */
        public static Rules of(RunContext context) {
            Scope scope = (Scope) context;
            return new Rules(
                    scope.badRows() instanceof RejectLog log ? log.most() : -1,
                    scope.run().settings().memoryBudget());
        }
    }

    /** What the work has told its context. */
    public record Figures(
            RunReport.StepFigures step,
            List<RunReport.FileFigures> files,
            List<String> notes,
            long bytesRead,
            long bytesSpilled,
            Map<Integer, MergedKeys.Merge> merges,
            List<BadRow> badRows)
            implements Serializable {

        /** Tells the run's own context the same, except for the files. Throws as that does on a bad row. */
        public void addTo(RunContext context) {
            context.filtered(step.rowsFiltered());
            step.counts().forEach(context::count);
            notes.forEach(context::note);
            context.bytesRead(bytesRead);
            ((Scope) context).run().accounts().spilledElsewhere(bytesSpilled);
            merges.forEach(MergedKeys.of(context)::report);
            badRows.forEach(context::reject);
        }
    }

    private final Run run;
    private final Scope scope;
    private final List<BadRow> badRows = new ArrayList<>();

    public PartRun(Rules rules) {
        run = newRun(rules.memoryBudget());
        scope = newScope(
                run,
                rules.mostBadRows() < 0
                        ? BadRows.REFUSED
                        : (step, row) -> {
                            badRows.add(new BadRow(row.origin(), row.column(), row.reason(), row.row(), null));
                            if (badRows.size() > rules.mostBadRows()) {
                                throw new EtlException("There are more bad rows than rejects(...) allows.");
                            }
                        });
    }

    private PartRun() {
        run = newRun(0);
        scope = newScope(run, (step, row) -> {});
    }

    /** Returns a run for a look at rows that another pass will account for. It drops bad rows. */
    public static PartRun unaccounted() {
        return new PartRun();
    }

    public StepContext context() {
        return scope;
    }

    public Figures figures() {
        RunReport report = run.accounts().report(run.files().bytesSpooled());
        return new Figures(
                scope.tally().figures(),
                report.files(),
                report.notes(),
                run.accounts().progress().bytesRead(),
                report.bytesSpilled(),
                MergedKeys.of(scope).byQuestion(),
                List.copyOf(badRows));
    }

    @Override
    public void close() {
        run.succeed();
    }

    private static Run newRun(long memoryBudget) {
        return new Run(RunSettings.DEFAULT.withThreads(1).withMemoryBudget(memoryBudget), Run.Mode.INSPECT, "a part");
    }

    private static Scope newScope(Run run, BadRows badRows) {
        return new Scope(run, run.accounts().add("part", Tally.Kind.STEP), badRows, RunContext.Purpose.LOAD);
    }
}
