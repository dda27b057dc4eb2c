package dev.millrace.formats.internal.csv;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** Reads a record in which text follows a closing quote, by mending those fields for Commons CSV. */
final class IrregularRecords {
    private IrregularRecords() {}

    /** Returns a field that has text after its closing quote as a well-formed one. */
    static String mend(String field, Dialect dialect) {
        String quote = String.valueOf((char) dialect.quote());
        return quote + meaning(field, quote).replace(quote, quote + quote) + quote;
    }

    /** Returns the values of well-formed fields that have no padding, with null for an empty one that has no quotes. */
    static List<@Nullable String> parse(List<String> fields, Dialect dialect) {
        String mended = String.join(String.valueOf((char) dialect.delimiter()), fields);
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter((char) dialect.delimiter())
                .setQuote((char) dialect.quote())
                .setQuoteMode(QuoteMode.ALL_NON_NULL)
                .get();
        try (CSVParser parser = CSVParser.parse(mended, format)) {
            return Arrays.asList(parser.iterator().next().values());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The outer quotes of {@code "pipe 3" long"} and {@code "a "big" one"} enclose the field. Those of {@code "Big" Joe} and
     * {@code "this" or "that"} are text.
     */
    private static String meaning(String field, String quote) {
        boolean paired =
                field.chars().filter(character -> character == quote.charAt(0)).count() % 2 == 0;
        boolean innerOpens = Character.isWhitespace(field.charAt(field.indexOf(quote, 1) - 1));
        return field.endsWith(quote) && (!paired || innerOpens) ? field.substring(1, field.length() - 1) : field;
    }
}
