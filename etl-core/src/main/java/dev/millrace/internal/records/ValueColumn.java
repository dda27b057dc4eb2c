package dev.millrace.internal.records;

import dev.millrace.Column;
import dev.millrace.Origin;
import dev.millrace.Type;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.typing.CommonType;
import dev.millrace.internal.typing.JavaValues;
import dev.millrace.internal.value.PlainText;
import dev.millrace.spi.Inference;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.TextFormat;
import dev.millrace.spi.Vector;
import dev.millrace.spi.VectorBuilder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Java values of mixed classes as one column of the narrowest type that holds them all. */
record ValueColumn(Column column, Vector vector) {
    private static final int DATE_LENGTH = 10;
    private static final Pattern ISO_SHAPE =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ][-+:.\\dZ]{5,24})?|\\d\\d:\\d\\d:[.\\d]{2,12}");

    static ValueColumn of(String name, List<@Nullable Object> values, List<Origin> origins, boolean readsIsoText) {
        Column common = Column.of(name, Type.TEXT).withInference(Inference.VACANT);
        List<@Nullable Object> typed = new ArrayList<>(values);
        for (int row = 0; row < values.size(); row++) {
            Object value = values.get(row);
            if (value != null) {
                value = readsIsoText && value instanceof String text ? isoValue(text) : value;
                typed.set(row, value);
                common = include(common, value, origins.get(row));
            }
        }
        // Doubles beside exact numbers wait as text, where a NaN can become a bad row when the rows are read.
        boolean asText = common.type() == Type.TEXT
                || (common.type() == Type.DECIMAL && typed.stream().anyMatch(Double.class::isInstance));
        Column held = Column.of(name, asText ? Type.TEXT : common.type());
        VectorBuilder vector = new VectorBuilder(held.type(), values.size());
        VectorBuilder spelling = new VectorBuilder(Type.TEXT, values.size());
        boolean respelt = false;
        for (int row = 0; row < values.size(); row++) {
            Object original = values.get(row);
            Object value = asText || held.type() == Type.JSON ? original : typed.get(row);
            vector.append(
                    held.type() == Type.JSON && value instanceof Double real && !Double.isFinite(real)
                            ? real.toString()
                            : JavaValues.forColumn(value, held));
            respelt |= value != null && original != null && JavaValues.typeOf(original) != held.type();
        }
        if (!respelt || asText || held.type() == Type.JSON) {
            return new ValueColumn(common, vector.build());
        }
        values.forEach(value -> spelling.append(value == null ? null : PlainText.of(value)));
        return new ValueColumn(common, vector.build().withSpelling(spelling.build()));
    }

    /** Converts one run's vector to the column of the whole table. Java's own decimals keep their own scales. */
    static Vector widen(Vector values, Column common, boolean keepSpelling, RowFaults faults) {
        Column own = Column.of(common.name(), values.type());
        if (values.type() == Type.TEXT) {
            TextFormat exact =
                    new TextFormat(TextFormat.DecimalMark.POINT, TextFormat.DateOrder.UNKNOWN, null, Set.of());
            own = own.withInference(new Inference(false, null, exact));
        }
        return CommonType.widen(values, own, common, keepSpelling, faults);
    }

    private static Column include(Column common, Object value, Origin origin) {
        Type type = JavaValues.typeOf(value);
        if (type == common.type() && !common.inference().vacant()) {
            return common;
        }
        Column own = Column.of(common.name(), type);
        if (type == Type.TEXT) {
            own = own.withInference(
                    new Inference(false, Messages.quote((String) value) + " at " + origin, TextFormat.DEFAULT));
        }
        return CommonType.of(common, own);
    }

    private static Object isoValue(String text) {
        if (!ISO_SHAPE.matcher(text).matches()) {
            return text;
        }
        try {
            if (text.charAt(2) == ':') {
                return LocalTime.parse(text);
            } else if (text.length() == DATE_LENGTH) {
                return LocalDate.parse(text);
            }
            return DateTimeFormatter.ISO_DATE_TIME.parseBest(
                    text.replace(' ', 'T'), Instant::from, LocalDateTime::from);
        } catch (DateTimeParseException e) {
            return text;
        }
    }
}
