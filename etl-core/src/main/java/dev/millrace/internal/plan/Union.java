package dev.millrace.internal.plan;

import dev.millrace.Column;
import dev.millrace.EtlException;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.table.Batches;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.text.Names;
import dev.millrace.internal.typing.CommonType;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.Demand;
import dev.millrace.spi.Inference;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Tables one after another, with their columns matched by name and their types agreed. */
public final class Union implements Rows {
    /** One table, with its name for messages and the files that its rows come from. */
    public record Part(String name, Rows rows, List<String> files) {
        /** For the table of one file. */
        public Part(String file, Rows rows) {
            this(file, rows, List.of(file));
        }
    }

    private final List<Part> parts;
    private final RunContext context;
    private final List<Column> columns = new ArrayList<>();
    /** For each distinct list of names, where each of them lies in the union. Many files mostly share one. */
    private final Map<List<String>, int[]> positions = new HashMap<>();

    private final Schema schema;

    /** Unites the parts, which are read one at a time. Parts with no columns are passed over. */
    public static Rows of(List<Part> parts, boolean allowMissingColumns, RunContext context) {
        List<Part> present =
                parts.stream().filter(part -> part.rows().schema().size() > 0).toList();
        return present.size() == 1 ? present.get(0).rows() : new Union(present, allowMissingColumns, context);
    }

    private Union(List<Part> parts, boolean allowMissingColumns, RunContext context) {
        this.parts = parts;
        this.context = context;
        for (Part part : parts) {
            Schema own = part.rows().schema();
            int[] places = positions.computeIfAbsent(own.names(), this::place);
            for (int column = 0; column < own.size(); column++) {
                columns.set(places[column], CommonType.of(columns.get(places[column]), own.column(column)));
            }
        }
        markAbsentColumns();
        schema = Schema.of(columns);
        if (!allowMissingColumns) {
            refuseRenames();
        }
        noteMissingColumns();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public boolean hasHeader() {
        return parts.stream().allMatch(part -> part.rows().hasHeader());
    }

    @Override
    public BatchStream read(Demand demand) {
        return Batches.concat(parts.iterator(), part -> widening(part).read(part.rows(), demand, context));
    }

    public List<Part> parts() {
        return parts;
    }

    /** Returns the context to which the union reports its bad rows. */
    public RunContext context() {
        return context;
    }

    public Widening widening(Part part) {
        return new Widening(schema, placesOf(part));
    }

    /** Exact matches go first, and no two names of one table share a place. */
    private int[] place(List<String> names) {
        List<String> known = columns.stream().map(Column::name).toList();
        Map<String, Integer> exact = new HashMap<>();
        Map<String, List<Integer>> loose = new HashMap<>();
        Set<String> own = new HashSet<>(names);
        for (int place = 0; place < known.size(); place++) {
            exact.put(known.get(place), place);
            if (!own.contains(known.get(place))) {
                loose.computeIfAbsent(Names.fold(known.get(place)), key -> new ArrayList<>())
                        .add(place);
            }
        }
        Map<String, Long> rivals = names.stream()
                .filter(name -> !exact.containsKey(name))
                .collect(Collectors.groupingBy(Names::fold, Collectors.counting()));
        int[] places = new int[names.size()];
        for (int column = 0; column < places.length; column++) {
            String name = names.get(column);
            List<Integer> near = loose.getOrDefault(Names.fold(name), List.of());
            if (exact.containsKey(name)) {
                places[column] = exact.get(name);
            } else if (near.size() == 1 && rivals.getOrDefault(Names.fold(name), 0L) == 1) {
                places[column] = near.get(0);
            } else {
                places[column] = columns.size();
                columns.add(Column.of(name, Type.TEXT).withInference(Inference.VACANT));
            }
        }
        return places;
    }

    private int[] placesOf(Part part) {
        return Objects.requireNonNull(positions.get(part.rows().schema().names()));
    }

    private BitSet columnsOf(Part part) {
        BitSet present = new BitSet();
        Arrays.stream(placesOf(part)).forEach(present::set);
        return present;
    }

    private List<String> namesOnlyIn(BitSet these, BitSet notThose) {
        return these.stream()
                .filter(place -> !notThose.get(place))
                .mapToObj(place -> columns.get(place).name())
                .toList();
    }

    private void refuseRenames() {
        Map<BitSet, Part> headers = new LinkedHashMap<>();
        for (Part part : parts) {
            BitSet own = columnsOf(part);
            if (!part.rows().hasHeader() || headers.containsKey(own)) {
                continue;
            }
            headers.forEach((earlier, other) -> {
                List<String> lost = namesOnlyIn(earlier, own);
                List<String> gained = namesOnlyIn(own, earlier);
                if (!lost.isEmpty() && !gained.isEmpty()) {
                    throw renamed(other.name(), lost, part.name(), gained);
                }
            });
            headers.put(own, part);
        }
    }

    /** Returns the error for two tables that each have columns which the other lacks. */
    public static EtlException renamed(String earlier, List<String> lost, String later, List<String> gained) {
        return Errors.badInput(
                earlier + " has " + Messages.quoteAll(lost) + " where " + later + " has " + Messages.quoteAll(gained)
                        + ", which looks like a renamed column. Use alias(...) on the source"
                        + " or rename(...) on one of the pipelines, or say allowMissingColumns() to fill the gaps with null.");
    }

    private void markAbsentColumns() {
        Map<BitSet, Integer> numbers = new HashMap<>();
        Map<Integer, List<Predicate<String>>> inner = new HashMap<>();
        for (Part part : parts) {
            numbers.putIfAbsent(columnsOf(part), numbers.size());
            Schema own = part.rows().schema();
            for (int column = 0; column < own.size(); column++) {
                Predicate<String> absence = own.column(column).inference().absentFrom();
                if (absence != null) {
                    inner.computeIfAbsent(placesOf(part)[column], place -> new ArrayList<>())
                            .add(absence);
                }
            }
        }
        if (numbers.size() <= 1 && inner.isEmpty()) {
            return;
        }
        Map<String, Integer> shapes = new HashMap<>();
        for (Part part : parts) {
            int shape = Objects.requireNonNull(numbers.get(columnsOf(part)));
            part.files().forEach(file -> shapes.merge(file, shape, (one, other) -> Absence.MIXED));
        }
        for (int place = 0; place < columns.size(); place++) {
            BitSet lacking = new BitSet();
            for (Map.Entry<BitSet, Integer> shape : numbers.entrySet()) {
                lacking.set(shape.getValue(), !shape.getKey().get(place));
            }
            if (!lacking.isEmpty() || inner.containsKey(place)) {
                Column column = columns.get(place);
                columns.set(
                        place,
                        column.withInference(column.inference()
                                .withAbsentFrom(new Absence(shapes, lacking, inner.getOrDefault(place, List.of())))));
            }
        }
    }

    private void noteMissingColumns() {
        BitSet all = new BitSet();
        all.set(0, columns.size());
        Map<BitSet, List<Part>> byColumns =
                parts.stream().collect(Collectors.groupingBy(this::columnsOf, LinkedHashMap::new, Collectors.toList()));
        byColumns.forEach((present, alike) -> {
            if (!present.equals(all)) {
                context.note(alike.get(0).name()
                        + (alike.size() > 1 ? " and " + (alike.size() - 1) + " more lack " : " lacks ")
                        + Messages.quoteAll(namesOnlyIn(all, present)) + ", filled with null.");
            }
        });
    }
}
