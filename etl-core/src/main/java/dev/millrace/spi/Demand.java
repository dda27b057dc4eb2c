package dev.millrace.spi;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What later steps and the sink need of each column of a schema. Immutable. */
public final class Demand implements Serializable {
    /** What is needed of one column. Each includes those before it. */
    public enum Use {
        /** Nothing: the column may be absent from batches. */
        NONE,
        /** Its values. */
        VALUE,
        /** Its values and their spelling, for a reader that may or may not want text. As a key it compares by value. */
        MAYBE_TEXT,
        /** Its values and, as it is bound for text, their {@linkplain Vector#spelling() spelling} where that differs. */
        SPELLING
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
        return uses[column] != Use.NONE;
    }

    /** Tells whether a column's spelling must travel with it. */
    public boolean needsSpelling(int column) {
        return uses[column] == Use.MAYBE_TEXT || isBoundForText(column);
    }

    /** Tells whether a column surely ends as text, so that keys which are spelt differently must stay apart. */
    public boolean isBoundForText(int column) {
        return uses[column] == Use.SPELLING;
    }

    /** Returns this demand with at least the given use of some columns. */
    public Demand and(Use use, int... columns) {
        Use[] raised = uses.clone();
        for (int column : columns) {
            raised[column] = use.compareTo(raised[column]) > 0 ? use : raised[column];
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
