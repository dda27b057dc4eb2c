package dev.millrace.spi;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What later steps and the sink need of each column of a schema. Immutable. */
public final class Demand implements Serializable {
    /** What is needed of one column. Each constant includes those before it. Immutable. */
    public static final class Use implements Serializable {
        /** Nothing: the column may be absent from batches. */
        public static final Use NONE = new Use(Level.NONE, List.of());

        /** Its values. */
        public static final Use VALUE = new Use(Level.VALUE, List.of());

        /** Its values and their spelling, for a reader that may or may not want text. As a key it compares by value. */
        public static final Use MAYBE_TEXT = new Use(Level.MAYBE_TEXT, List.of());

        /** Its values and, as it is bound for text, their {@linkplain Vector#spelling() spelling} where that differs. */
        public static final Use SPELLING = new Use(Level.SPELLING, List.of());

        private enum Level {
            NONE,
            VALUE,
            MAYBE_TEXT,
            SPELLING
        }

        private final Level level;
        private final List<Integer> questions;

        private Use(Level level, List<Integer> questions) {
            this.level = level;
            this.questions = questions;
        }

        /** As {@link #MAYBE_TEXT}, for a step that will learn later if text is wanted. The run numbers such questions. */
        public static Use asking(int question) {
            return new Use(Level.MAYBE_TEXT, List.of(question));
        }

        /** Returns the questions that have been {@linkplain #asking asked} of the column. */
        public List<Integer> questions() {
            return questions;
        }

        /** Tells whether the column surely ends as text. */
        public boolean isBoundForText() {
            return level == Level.SPELLING;
        }

        /** Returns the use that serves both this and another. */
        public Use and(Use other) {
            if (level != other.level || other.questions.isEmpty()) {
                return other.level.compareTo(level) > 0 ? other : this;
            }
            return new Use(
                    level,
                    Stream.concat(questions.stream(), other.questions.stream())
                            .distinct()
                            .toList());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Use use && level == use.level && questions.equals(use.questions);
        }

        @Override
        public int hashCode() {
            return Objects.hash(level.name(), questions);
        }

        @Override
        public String toString() {
            return level.name();
        }
    }

    private final Use[] uses;

    private Demand(Use[] uses) {
        this.uses = uses;
    }

    /** Returns the same use of each of {@code width} columns. */
    public static Demand all(int width, Use use) {
        return of(width, column -> use);
    }

    /** Returns the use that a function gives for each position. */
    public static Demand of(int width, IntFunction<Use> useOfColumn) {
        Use[] uses = new Use[width];
        Arrays.setAll(uses, useOfColumn);
        return new Demand(uses);
    }

    /** Returns the number of columns. */
    public int width() {
        return uses.length;
    }

    /** Returns the use of a column. */
    public Use use(int column) {
        return uses[column];
    }

    /** Tells whether a column must be present. */
    public boolean needs(int column) {
        return uses[column].level != Use.Level.NONE;
    }

    /** Tells whether a column's spelling must travel with it. */
    public boolean needsSpelling(int column) {
        return uses[column].level == Use.Level.MAYBE_TEXT || uses[column].isBoundForText();
    }

    /** Returns this demand with at least the given use of some columns. */
    public Demand and(Use use, int... columns) {
        Use[] raised = uses.clone();
        for (int column : columns) {
            raised[column] = raised[column].and(use);
        }
        return new Demand(raised);
    }

    /** Returns this demand with at least the value of every column. */
    public Demand andAllValues() {
        return andAll(Use.VALUE);
    }

    /** Returns this demand with at least the given use of every column. */
    public Demand andAll(Use use) {
        return and(use, IntStream.range(0, uses.length).toArray());
    }
}
