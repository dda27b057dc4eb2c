package dev.millrace.internal.run;

import dev.millrace.RunListener;
import dev.millrace.Schema;
import dev.millrace.Source;
import dev.millrace.internal.distributed.Engine;
import dev.millrace.internal.plan.CountedRows;
import dev.millrace.internal.plan.KeepsValues;
import dev.millrace.internal.plan.Node;
import dev.millrace.internal.plan.OnlyChanges;
import dev.millrace.internal.plan.RunSettings;
import dev.millrace.internal.plan.Union;
import dev.millrace.internal.records.RecordRows;
import dev.millrace.internal.steps.LimitStep;
import dev.millrace.internal.steps.Projection;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.NameException;
import dev.millrace.spi.BatchSource;
import dev.millrace.spi.ColumnBounds;
import dev.millrace.spi.LoadedFiles;
import dev.millrace.spi.Rows;
import dev.millrace.spi.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scans the sources of a plan and binds its steps to their schemas, counting the rows that pass between them. */
final class Binder {

    private static final long COLUMN_BYTES = 16;
    private static final long NAMED_COLUMN_BYTES = 200;
    private static final int PLANS_IN_HEAP = 4;

    private final Run run;
    private final Engine engine;
    final List<Operator> bound = new ArrayList<>();
    /** The files of the main input, in the order in which their sources have announced them. */
    private final List<String> files = new ArrayList<>();

    private long planBytes;
    private int unfinishedSources;
    private boolean complete;
    private boolean rejectsAsInput;
    private boolean columnsComeFromKeys;

    Binder(Run run, Engine engine) {
        this.run = run;
        this.engine = engine;
        this.rejectsAsInput =
                run.settings.rejects() != null && run.settings.rejects().asInput();
    }

    /** Binds a plan whose rows go to a sink. */
    Rows bind(Node plan, OperatorContext sink) {
        Rows rows = bind(plan);
        sink.operator().inputs = List.of(last());
        last().next = sink.operator();
        run.badRows.judge(sink.operator());
        return rows;
    }

    Rows bind(Node plan) {
        run.events.start(RunListener.Phase.EXTRACT);
        run.statistics.unopenedSources = plan.mainSources().count();
        Branch main = new Branch(run.badRows, false, run.settings.allowMissingColumns(), 0, null);
        Rows rows = main.withFileNames(main.bind(plan));
        complete = true;
        run.events.start(RunListener.Phase.TRANSFORM);
        sourcesMayHaveEnded();
        return rows;
    }

    /** Returns the source or step that was bound last. */
    private Operator last() {
        return bound.get(bound.size() - 1);
    }

    /** Each step holds a list of all columns, and one that changes their names an index of those too. */
    @SuppressWarnings("ReferenceEquality") // Schemas that share their index have the very same list.
    private void checkSize(Schema input, Schema output) {
        planBytes += output.size() * (output.names() == input.names() ? COLUMN_BYTES : NAMED_COLUMN_BYTES);
        if (planBytes > Runtime.getRuntime().maxMemory() / PLANS_IN_HEAP) {
            throw Errors.mistake(
                    "The first " + bound.size() + " steps, over " + output.size() + " columns, take more than 1/"
                            + PLANS_IN_HEAP
                            + " of the heap. In place of a step for each column, use type(...) or schema(...) on the source, or renameAll(...); or raise -Xmx.");
        }
    }

    private static Schema unbounded(Schema schema) {
        return schema.columns().stream()
                        .allMatch(column -> column.inference().bounds().isNone())
                ? schema
                : schema.withColumns(schema.columns().stream()
                        .map(column -> column.withInference(column.inference().with(ColumnBounds.NONE)))
                        .toList());
    }

    private void sourcesMayHaveEnded() {
        if (complete && unfinishedSources == 0) {
            run.events.end(RunListener.Phase.EXTRACT);
        }
    }

    /** A part of the plan, with the settings that hold there. */
    final class Branch {
        private final BadRows badRows;
        /** Whether it is the other side of a join, which is read in full in every run. */
        final boolean joined;

        final boolean allowsMissingColumns;
        private final int depth;

        /** Where bad rows wait, if this part leads to a limit. */
        final @Nullable HeldBadRows held;

        private Branch(
                BadRows badRows, boolean joined, boolean allowsMissingColumns, int depth, @Nullable HeldBadRows held) {
            this.held = held;
            this.badRows = badRows;
            this.joined = joined;
            this.allowsMissingColumns = allowsMissingColumns;
            this.depth = depth;
        }

        void announce(String file) {
            if (!joined && !complete) {
                files.add(file);
            }
        }

        Rows bindBeside(Node other) {
            Rows rows = new Branch(badRows, true, allowsMissingColumns, depth + 1, null).bind(other);
            badRows.judge(last());
            return rows;
        }

        private Rows bind(Node node) {
            if (node instanceof Node.Read read) {
                Rows rows = read(read.source());
                return rejectsAsInput && rows.schema().names().contains(InputRejects.COLUMN)
                        ? apply(rows, Projection.drop(List.of(InputRejects.COLUMN)))
                        : rows;
            } else if (node instanceof Node.Unite unite) {
                return unite(unite.parts());
            } else if (node instanceof Node.Apply apply) {
                return apply(apply.input(), apply.step());
            }
            Node.Nested nested = (Node.Nested) node;
            RunSettings.Rejects own = nested.settings().rejects();
            rejectsAsInput |= own != null && own.asInput();
            BadRows inner = own != null && badRows.equals(BadRows.REFUSED) ? run.newRejectLog(own) : badRows;
            Rows rows = new Branch(
                            inner,
                            joined,
                            allowsMissingColumns || nested.settings().allowMissingColumns(),
                            depth,
                            held)
                    .bind(nested.plan());
            if (!inner.equals(badRows)) {
                inner.judge(last());
            }
            return rows;
        }

        private Rows read(Source source) {
            OperatorContext context = context(OperatorContext.nameOf(source, "source"), Operator.Kind.SOURCE);
            LoadedFiles tracked = trackedFiles();
            if (tracked != null && !(source instanceof BatchSource files && files.readsFiles())) {
                throw Errors.mistake(tracked.rules().call() + " needs files as the main input, but that is "
                        + context.operator().name + ".");
            }
            context.operator().joined = joined;
            if (tracked != null && badRows instanceof RejectLog log && log.isAsInput()) {
                throw Errors.mistake(
                        tracked.rules().call()
                                + " cannot go with rejectsAsInput(...), where each run would replace the rejects of files that are not read again. Use rejects(...).");
            }
            Rows rows = source instanceof BatchSource batches ? batches.open(context) : userRows(source, context);
            run.statistics.unopenedSources -= joined ? 0 : 1;
            add(context.operator(), null, rows.schema());
            unfinishedSources++;
            columnsComeFromKeys |= !rows.hasHeader();

            return new CountedRows(
                    watched(rows, context),
                    false,
                    size -> {
                        run.firstBadRow.sourceGaveBatch();
                        context.operator().rowsOut += size;
                        run.events.start(RunListener.Phase.TRANSFORM);
                        run.events.progressIfDue();
                    },
                    () -> {
                        run.firstBadRow.stopIfFound();
                        unfinishedSources--;
                        sourcesMayHaveEnded();
                    });
        }

        private Rows userRows(Source source, OperatorContext context) {
            Rows rows = RecordRows.ofSource(source.records(), context.operator().name, context);
            if (rows.schema().size() == 0) {
                throw Errors.mistake(context.operator().name + " has no columns.");
            }
            return rows;
        }

        private Rows unite(List<Node> nodes) {
            Branch inner = new Branch(badRows, joined, allowsMissingColumns, depth + 1, held);
            List<Rows> inputs = new ArrayList<>();
            List<String> names = new ArrayList<>();
            List<Operator> ends = new ArrayList<>();
            List<List<String>> filesOfParts = new ArrayList<>();
            for (Node node : nodes) {
                int first = bound.size();
                int firstFile = files.size();
                inputs.add(inner.bind(node));
                filesOfParts.add(files.stream().skip(firstFile).distinct().toList());
                names.add(bound.get(first).name);
                ends.add(last());
            }
            OperatorContext context = context("union", Operator.Kind.STEP);
            context.operator().inputs = ends;
            List<Union.Part> parts = IntStream.range(0, inputs.size())
                    .mapToObj(index ->
                            new Union.Part(names.get(index), into(context, inputs.get(index)), filesOfParts.get(index)))
                    .toList();
            return outOf(context, null, inputs.get(0), Union.of(parts, allowsMissingColumns, context));
        }

        private Rows apply(Node input, Step step) {
            refuseIfPartial(input, step);
            if (!(step instanceof LimitStep limit) || !engine.equals(Engine.LOCAL)) {
                return apply(bind(input), step);
            }
            HeldBadRows bad = held != null ? held : new HeldBadRows();
            Rows rows = new Branch(badRows, joined, allowsMissingColumns, depth, bad).bind(input);
            return bad.cutOff(apply(rows, step), limit.rows(), held == null);
        }

        private Rows apply(Rows input, Step step) {
            if (step.aggregates() && badRows instanceof RejectLog log && log.isAsInput()) {
                throw Errors.mistake("rejectsAsInput(...) cannot follow " + step.name()
                        + ", whose rows each stand for many of the input. Use rejects(...).");
            }
            if (input.schema().size() == 0) {
                return input;
            }
            OperatorContext context = context(step.name(), Operator.Kind.STEP);
            context.operator().inputs = List.of(last());
            try {
                return outOf(context, step, input, engine.bind(step, into(context, input), context));
            } catch (NameException e) {
                String advice = columnsComeFromKeys && e.absent
                        ? " If the data may lack it, put ensureColumn(name, type) before this step."
                        : "";
                throw Errors.mistake(step.name() + ": " + e.getMessage() + advice, e);
            }
        }

        private @Nullable LoadedFiles trackedFiles() {
            return joined || run.state == null ? null : run.state.files().orElse(null);
        }

        /** Refuses a step that needs all rows, where a run reads only those that are new. */
        private void refuseIfPartial(Node input, Step step) {
            if (joined || run.state == null) {
                return;
            }
            String harm;
            if (step.aggregates()) {
                harm =
                        "its result would leave out the rows of earlier loads. Load the rows, and aggregate in the database.";
            } else if (step.stopsEarly()) {
                harm = "the rows that it leaves unread would count as loaded, and never come.";
            } else if (step.comparesRows(run.state.keys())) {
                harm =
                        "it does not see the rows of earlier loads, so the table would depend on which rows come together."
                                + " Leave it out; upsert(...) keeps the last row of each key. Or read all rows in every run, with replace().";
            } else {
                return;
            }
            LoadedFiles tracked = trackedFiles();
            if (tracked != null || input.mainSources().anyMatch(OnlyChanges.class::isInstance)) {
                throw Errors.mistake((tracked != null ? tracked.rules().call() : "changes(...)") + " cannot go with "
                        + step.name() + ": " + harm);
            }
        }

        private Rows withFileNames(Rows rows) {
            LoadedFiles tracked = trackedFiles();
            return tracked != null && tracked.rules().changes() == LoadedFiles.Changes.REPLACE_ROWS
                    ? apply(rows, new AddFileName(Map.copyOf(tracked.read())))
                    : rows;
        }

        private OperatorContext context(String name, Operator.Kind kind) {
            return new OperatorContext(run, run.statistics.add(name, kind), badRows, run.purpose(), this);
        }

        private void add(Operator operator, @Nullable Step step, Schema output) {
            operator.step = step;
            operator.output = output;
            operator.depth = depth;
            operator.inputs.forEach(input -> input.next = operator);
            bound.add(operator);
        }

        private Rows watched(Rows rows, OperatorContext context) {
            return held == null ? rows : held.watch(rows, context);
        }

        private Rows into(OperatorContext context, Rows input) {
            return new CountedRows(
                    watched(input, context),
                    context.keepsBadRows(),
                    size -> context.operator().rowsIn += size,
                    run.firstBadRow::stopIfFound);
        }

        private Rows outOf(OperatorContext context, @Nullable Step step, Rows input, Rows output) {

            checkSize(input.schema(), output.schema());
            run.statistics.moveToEnd(context.operator());
            add(context.operator(), step, output.schema());
            return new CountedRows(
                    watched(output, context),
                    step instanceof KeepsValues ? output.schema() : unbounded(output.schema()),
                    false,
                    size -> context.operator().rowsOut += size,
                    () -> {});
        }
    }
}
