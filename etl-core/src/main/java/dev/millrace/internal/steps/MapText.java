package dev.millrace.internal.steps;

import dev.millrace.Column;
import dev.millrace.Type;
import dev.millrace.internal.memory.RowLimit;
import dev.millrace.internal.plan.KeepsValues;
import dev.millrace.internal.plan.RowStep;
import dev.millrace.internal.typing.Casts;
import dev.millrace.internal.typing.JavaValues;
import dev.millrace.internal.typing.Spellings;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.spi.Inference;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.TextFormat;
import dev.millrace.spi.TextFormat.DecimalMark;
import dev.millrace.spi.Vector;
import dev.millrace.spi.VectorBuilder;
import java.io.Serializable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Computes a column from the text of another, as it was written. Null stays null, and the result is still written as the
 * source writes.
 *
 * @param ownPoint what a point means in a text that the mapping has changed, or null if it writes no point of its own
 */
public record MapText(
        String name,
        String from,
        Column to,
        Mapping mapping,
        @Nullable DecimalMark ownPoint) implements RowStep, KeepsValues {
    public MapText(String name, String from, Column to, Mapping mapping) {
        this(name, from, to, mapping, null);
    }
    /** Gives a value for the new column, or throws a {@link BadValueException}. */
    public interface Mapping extends Serializable {
        @Nullable
        Object apply(String text, TextFormat format);
    }

    @Override
    public Rows bind(Rows input, RunContext context) {
        int index = input.schema().indexOf(from);
        Column source = input.schema().column(index);
        Column text = Spellings.asText(source);
        DecimalMark mark = text.inference().format().decimalMark().isPoint() ? null : ownPoint;
        Inference known = mark == null ? text.inference() : Spellings.orWithMark(text.inference(), mark);
        Column made = Spellings.holdsText(to.type()) ? to.withInference(inherited(known)) : to;
        return Placement.of(input.schema(), made).compute(input, index, context, (batch, faults) -> {
            Vector texts = Casts.cast(RowLimit.check(batch, index), source, text, faults);
            Vector result = map(texts, text, faults);
            return mark == null
                    ? result
                    : Spellings.withFormats(result, made, row -> {
                        TextFormat format = Spellings.format(texts, text, row);
                        boolean pointed = result.get(row) instanceof String edited
                                && edited.contains(".")
                                && !edited.equals(texts.get(row));
                        return pointed && !format.decimalMark().isPoint()
                                ? format.with(mark, format.dateOrder())
                                : format;
                    });
        });
    }

    /** An edit keeps a column ambiguous or stray, so that a sort still refuses it. The parts of declared text stay text. */
    private Inference inherited(Inference known) {
        boolean kept = known.declared()
                || (known.doubted() && to.type() == Type.TEXT && to.name().equals(from));
        return new Inference(
                kept ? known.basis() : Inference.Basis.STATED,
                kept ? known.whyText() : null,
                known.format().with(known.declared() ? TextFormat.NestedText.TEXT : TextFormat.NestedText.JSON),
                known.rowFormats());
    }

    private Vector map(Vector texts, Column column, RowFaults faults) {
        VectorBuilder result = new VectorBuilder(to.type(), texts.size());
        for (int row = 0; row < texts.size() && !Placement.isFull(result); row++) {
            try {
                result.append(
                        texts.isNull(row)
                                ? null
                                : JavaValues.forColumn(
                                        mapping.apply(texts.getString(row), Spellings.format(texts, column, row)), to));
            } catch (BadValueException e) {
                faults.add(row, column.name(), e.reason());
                result.appendNull();
            }
        }
        Vector formats = Spellings.holdsText(to.type()) ? texts.spelling() : null;
        if (formats != null && result.size() < texts.size()) {
            formats = formats.take(IntStream.range(0, result.size()).toArray(), result.size());
        }
        return result.build().withSpelling(formats);
    }
}
