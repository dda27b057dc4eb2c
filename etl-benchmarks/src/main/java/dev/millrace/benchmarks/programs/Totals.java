package dev.millrace.benchmarks.programs;

/** What a program that only reads has to show for it. */
final class Totals {
    private long rows;
    private long ids;

    void add(long id) {
        rows++;
        ids += id;
    }

    @Override
    public String toString() {
        return rows + " rows, whose ids add up to " + ids;
    }
}
