package dev.millrace.internal.steps.join;

import java.util.function.LongConsumer;

/** What happens to left rows with no match: whether they are kept, and who is told their number. */
record Unmatched(boolean kept, LongConsumer count) {
    static final Unmatched IGNORED = new Unmatched(false, rows -> {});
}
