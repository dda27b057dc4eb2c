package dev.millrace.formats.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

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

    /**
     * Returns the fields of a record, with null for an empty one that has no quotes.
     *
     * @param strays the start and the end of each field that has text after its closing quote
     */
    static List<@Nullable String> parse(byte[] bytes, int start, int end, List<int[]> strays, Dialect dialect) {
        String quote = String.valueOf((char) dialect.quote());
        StringBuilder mended = new StringBuilder();
        int at = start;
        for (int[] stray : strays) {
            String field = meaning(new String(bytes, stray[0], stray[1] - stray[0], UTF_8), quote);
            mended.append(new String(bytes, at, stray[0] - at, UTF_8))
                    .append(quote)
                    .append(field.replace(quote, quote + quote))
                    .append(quote);
            at = stray[1];
        }
        mended.append(new String(bytes, at, end - at, UTF_8));
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter((char) dialect.delimiter())
                .setQuote((char) dialect.quote())
                .setIgnoreSurroundingSpaces(true)
                .setQuoteMode(QuoteMode.ALL_NON_NULL)
                .get();
        try (CSVParser parser = CSVParser.parse(mended.toString(), format)) {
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
