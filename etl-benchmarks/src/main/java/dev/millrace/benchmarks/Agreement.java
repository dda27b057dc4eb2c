package dev.millrace.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds programs that were given the same input to the same result. */
final class Agreement {
    private record Answer(String who, String digest) {}

    private final Map<Result, List<Answer>> answers = new HashMap<>();

    void check(Contender contender, String printed) throws IOException, SQLException {
        Result result = contender.result();
        List<Answer> earlier = answers.computeIfAbsent(result, key -> new ArrayList<>());
        if (earlier.isEmpty()) {
            result.expected().ifPresent(digest -> earlier.add(new Answer("the input", digest)));
        }
        Answer answer = new Answer(contender.name(), result.digest(printed));
        if (!earlier.isEmpty() && !earlier.get(0).digest().equals(answer.digest())) {
            throw new IllegalStateException("The results differ:\n" + earlier.get(0) + "\n" + answer);
        }
        earlier.add(answer);
    }

    void requireAllCompared() {
        for (List<Answer> group : answers.values()) {
            if (group.size() < 2) {
                throw new IllegalStateException("Nothing was compared with " + group);
            }
        }
    }
}
