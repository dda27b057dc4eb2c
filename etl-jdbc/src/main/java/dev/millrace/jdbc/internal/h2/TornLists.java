package dev.millrace.jdbc.internal.h2;

import dev.millrace.jdbc.internal.session.SqlFailure;
import java.util.List;
import java.util.function.Supplier;

/** H2 lists sessions, tables and keys without locking them, so a list fails if another session changes one meanwhile. */
final class TornLists {
    /** H2's state for an exception in its own code. */
    static final String GENERAL_ERROR = "HY000";

    /** It says this of a listed session that has just ended. */
    private static final String DATABASE_CLOSED = "90098";

    private static final int MOST_LOOKS = 100;

    private TornLists() {}

    static <T> List<T> repeat(Supplier<List<T>> listing) {
        for (int look = 1; ; look++) {
            try {
                return listing.get();
            } catch (SqlFailure e) {
                if (look == MOST_LOOKS
                        || !List.of(GENERAL_ERROR, DATABASE_CLOSED).contains(e.state())) {
                    throw e;
                }
            }
        }
    }
}
