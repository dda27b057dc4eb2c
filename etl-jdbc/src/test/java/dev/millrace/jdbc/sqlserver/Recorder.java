package dev.millrace.jdbc.sqlserver;

import dev.millrace.jdbc.internal.catalog.DeclaredType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands in for a server: notes each request, and answers as the test says. It runs no SQL and holds no rows, and only
 * remembers the columns of the tables that it has seen created.
 */
final class Recorder {
    /** The settings of a connection that the driver has just opened. */
    static final int USUAL_OPTIONS = 5496;

    private static final String NAME = "(?:\"[^\"]+\"\\.)*\"([^\"]+)\"";
    private static final Pattern CREATE = Pattern.compile("create table " + NAME + " \\((.*)\\)");
    private static final Pattern COLUMN = Pattern.compile("\"([^\"]+)\" (\\w+(?:\\([^)]*\\))?)([^,]*)");
    private static final Pattern STAGE = Pattern.compile("select \\* into " + NAME + ".*? from " + NAME + ".*");
    private static final Pattern SUBJECT = Pattern.compile("(?s).*(?:N'|FROM )" + NAME + " ?'");

    private record Field(String name, String type, String rest) {}

    private final Map<String, List<Field>> tables = new LinkedHashMap<>();
    private final Map<Pattern, Supplier<TdsOutput>> answers = new LinkedHashMap<>();
    private final List<String> requests = new ArrayList<>();

    /** Declares a table. After its type a column may have: key, identity, default, computed, not null or utf8. */
    synchronized void table(String name, String columns) {
        tables.put(
                name,
                COLUMN.matcher(columns.replace('`', '"'))
                        .results()
                        .map(column -> new Field(column.group(1), column.group(2), column.group(3)))
                        .toList());
    }

    /** Answers the requests in which a regular expression is found. The last answer is repeated. */
    synchronized void on(String expression, TdsOutput... replies) {
        Deque<TdsOutput> left = new ArrayDeque<>(List.of(replies));
        answers.put(Pattern.compile(expression), () -> left.size() > 1 ? left.pop() : left.peek());
    }

    /** Returns the requests so far, with the parts of names that differ from run to run replaced. */
    synchronized List<String> requests() {
        Map<String, String> stages = new HashMap<>();
        return requests.stream()
                .map(request -> Pattern.compile("#millrace_\\w{32}")
                        .matcher(request)
                        .replaceAll(
                                name -> stages.computeIfAbsent(name.group(), unused -> "#stage" + (stages.size() + 1))))
                .map(request -> request.replaceAll(
                                "N'[-0-9T:.Z ]*', '20[2-9]\\d-\\S+ \\d\\d:\\d\\d:\\d\\d \\+00:00'", "'stamp', 'now'")
                        .replaceAll("N'[^']+/day.csv'", "N'/day.csv'")
                        .replaceAll("N'(feed|columns|left rows|left no rows) [-0-9a-f]+'", "N'$1 …'"))
                .toList();
    }

    synchronized TdsOutput reply(String request) {
        requests.add(request);
        for (Map.Entry<Pattern, Supplier<TdsOutput>> answer : answers.entrySet()) {
            if (answer.getKey().matcher(request).find()) {
                return answer.getValue().get();
            }
        }
        noteDefinition(request);
        Matcher subject = SUBJECT.matcher(request);
        List<Field> fields = subject.matches() ? tables.getOrDefault(subject.group(1), List.of()) : List.of();
        if (request.contains("SET FMTONLY ON")) {
            return TdsOutput.rows(
                    fields.stream()
                            .map(field -> TdsColumn.of(field.name(), field.type()))
                            .toList(),
                    List.of());
        } else if (request.startsWith("select name, type_name")) {
            return TdsOutput.rows(fields.stream().map(Recorder::catalogRow).toList());
        } else if (request.startsWith("select i.name")) {
            return TdsOutput.rows(fields.stream()
                    .filter(field -> field.rest().contains("key"))
                    .map(field -> List.of("pk", field.name(), 1))
                    .toList());
        } else if (request.startsWith("select s.name, o.name from")) {
            return TdsOutput.rows(
                    tables.keySet().stream().map(name -> List.of("dbo", name)).toList());
        } else if (request.contains("@@lock_timeout")) {
            return TdsOutput.row(-1, USUAL_OPTIONS);
        } else if (request.contains("@@trancount")) {
            return TdsOutput.row(1);
        } else if (request.matches("select (coalesce\\(schema_name|name from \\S*sys.schemas).*")) {
            return TdsOutput.row("dbo");
        } else if (request.matches("(?s)(declare|select (count|max\\(\"id)).*")) {
            return TdsOutput.row(0);
        }
        return request.matches("(?s)(select (?!\\* into)|exec \\S*sys\\.).*")
                ? TdsOutput.rows(List.of())
                : new TdsOutput().count(0);
    }

    private void noteDefinition(String request) {
        Matcher create = CREATE.matcher(request);
        Matcher stage = STAGE.matcher(request);
        if (create.matches()) {
            table(create.group(1), create.group(2).replaceFirst(", (primary|foreign) key.*", ""));
        } else if (stage.matches()) {
            tables.put(stage.group(1), new ArrayList<>(tables.get(stage.group(2))));
            tables.get(stage.group(1)).add(new Field("millrace_row", "bigint", ""));
        }
    }

    private static List<Object> catalogRow(Field field) {
        TdsColumn wire = TdsColumn.of(field.name(), field.type());
        String rest = field.rest();
        return Arrays.asList(
                field.name(),
                DeclaredType.parse(field.type()).name(),
                wire.size() == TdsColumn.MAX ? -1 : wire.size(),
                wire.precision(),
                wire.scale(),
                field.type().contains("char") ? "SQL_Latin1_General_CP1_CI_AS" : null,
                rest.contains("utf8") ? 65_001 : 1252,
                rest.matches(".*(not null|key).*") ? 0 : 1,
                rest.contains("identity") ? 1 : 0,
                rest.contains("computed") ? 1 : 0,
                0,
                rest.contains("default") ? 7 : 0);
    }
}
