package dev.millrace.internal.typing;

import dev.millrace.Column;
import dev.millrace.Type;
import dev.millrace.spi.Inference;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.TextFormat;
import dev.millrace.spi.Vector;
import dev.millrace.spi.VectorBuilder;
import java.util.EnumSet;
import java.util.OptionalInt;
import java.util.Set;

/** The narrowest column that holds the values of two others without loss. */
public final class CommonType {
    private static final int LONG_DIGITS = 19;

    private CommonType() {}

    /** Returns the common column, under the name of the first. */
    public static Column of(Column first, Column second) {
        if (first.inference().vacant() || second.inference().vacant()) {
            return first.inference().vacant() ? second.withName(first.name()) : first;
        }
        Set<Type> types = EnumSet.of(first.type(), second.type());
        Column common;
        if (types.size() == 1 && first.type() != Type.DECIMAL) {
            common = first;
        } else if (first.type().isNumeric() && second.type().isNumeric()) {
            common = decimal(first, second);
        } else if (types.equals(EnumSet.of(Type.DATE, Type.TIMESTAMP))) {
            common = Column.of(first.name(), Type.TIMESTAMP);
        } else {
            common = Column.of(first.name(), types.contains(Type.JSON) ? Type.JSON : Type.TEXT);
        }
        String whyText = first.inference().whyText() != null
                ? first.inference().whyText()
                : second.inference().whyText();
        return common.withInference(new Inference(
                false,
                common.type() == Type.TEXT ? whyText : null,
                formatBeside(first, second).and(formatBeside(second, first))));
    }

    /** Dates that were read with no order of day and month read the same in any, so they leave the other column's alone. */
    private static TextFormat formatBeside(Column own, Column other) {
        TextFormat format = own.inference().format();
        TextFormat others = other.inference().format();
        boolean fitsAnyOrder =
                EnumSet.of(Type.DATE, Type.TIMESTAMP, Type.INSTANT).contains(own.type())
                        && format.dateOrder() == TextFormat.DateOrder.UNKNOWN
                        && format.datePattern() == null;
        return fitsAnyOrder && others.dateOrder() != TextFormat.DateOrder.UNKNOWN
                ? new TextFormat(format.decimalMark(), others.dateOrder(), others.datePattern(), format.missingMarks())
                : format;
    }

    /** Tells whether values of {@code own} become text, or a JSON string, in {@code common}. */
    public static boolean needsSpelling(Column own, Column common) {
        return common.type() == Type.TEXT && own.type() != Type.TEXT;
    }

    /** Converts values to a common column. With {@code keepSpelling}, 5 among decimals is still spelt 5, not 5.00. */
    public static Vector widen(Vector values, Column own, Column common, boolean keepSpelling, RowFaults faults) {
        if (own.typeName().equals(common.typeName())) {
            return values;
        } else if (common.type() == Type.JSON && own.type() == Type.TEXT) {
            // Among nested values a text is a JSON string, where a cast would parse it.
            VectorBuilder strings = new VectorBuilder(Type.JSON, values.size());
            for (int row = 0; row < values.size(); row++) {
                strings.append(values.get(row));
            }
            return strings.build();
        }
        Vector widened = Casts.cast(values, own, common, faults);
        boolean sameSpelling = own.type() == common.type() && own.scale().equals(common.scale());
        if (!keepSpelling || sameSpelling || common.type() == Type.TEXT) {
            return widened;
        }
        // A null with a spelling is a JSON null among JSON, which a mark such as NA is not.
        Vector spelt = common.type() == Type.JSON && values.mayHaveNulls() ? withPlainNulls(values) : values;
        return widened.withSpelling(Casts.cast(spelt, own, Column.of(own.name(), Type.TEXT), faults));
    }

    private static Vector withPlainNulls(Vector values) {
        Vector spelling = values.spelling();
        if (spelling == null) {
            return values;
        }
        VectorBuilder plain = new VectorBuilder(Type.TEXT, values.size());
        for (int row = 0; row < values.size(); row++) {
            plain.append(values.isNull(row) ? null : spelling.get(row));
        }
        return values.withSpelling(plain.build());
    }

    private static Column decimal(Column first, Column second) {
        if (scale(first).isEmpty() || scale(second).isEmpty()) {
            return Column.of(first.name(), Type.DECIMAL);
        }
        int scale = Math.max(scale(first).getAsInt(), scale(second).getAsInt());
        int wholeDigits = Math.max(wholeDigits(first), wholeDigits(second));
        return wholeDigits == Integer.MAX_VALUE
                ? Column.decimal(first.name(), scale)
                : Column.decimal(first.name(), Math.max(1, wholeDigits + scale), scale);
    }

    private static OptionalInt scale(Column number) {
        return number.type() == Type.INTEGER ? OptionalInt.of(0) : number.scale();
    }

    private static int wholeDigits(Column number) {
        if (number.type() == Type.INTEGER) {
            return LONG_DIGITS;
        }
        return number.precision().isEmpty()
                ? Integer.MAX_VALUE
                : number.precision().getAsInt() - number.scale().orElse(0);
    }
}
