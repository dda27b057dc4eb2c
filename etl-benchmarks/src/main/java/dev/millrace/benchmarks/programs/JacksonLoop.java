package dev.millrace.benchmarks.programs;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.File;
import java.io.IOException;

/** Steps through the tokens of a JSON file, and decodes no value but the ids. */
public final class JacksonLoop {
    private JacksonLoop() {}

    public static void main(String[] arguments) throws IOException {
        Totals totals = new Totals();
        try (JsonParser parser = new JsonFactory().createParser(new File(arguments[0]))) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.VALUE_NUMBER_INT && parser.currentName().equals("id")) {
                    totals.add(parser.getLongValue());
                }
            }
        }
        System.out.println(totals);
    }
}
