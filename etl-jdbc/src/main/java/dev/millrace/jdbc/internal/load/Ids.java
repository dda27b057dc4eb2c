package dev.millrace.jdbc.internal.load;

import java.io.Serializable;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What gives the values of a lookup their ids. */
interface Ids {

    /** Called before each batch. Until the next call, nothing that has been found is lost. */
    default void makeRoom() {}

    @Nullable
    Object idOf(Object value, boolean ignoreCase);

    /** Brings into memory those of some values that the table has. */
    default void search(Collection<Object> values, boolean ignoreCase) {}

    /** Gives new values the next ids. */
    void add(Set<Dimension.Wanted> values);

    /** The ids that another process has found for all values of the input. */
    record Resolved(Map<Object, Object> ids) implements Ids, Serializable {

        @Override
        public @Nullable Object idOf(Object value, boolean ignoreCase) {
            return ids.get(value);
        }

        @Override
        public void add(Set<Dimension.Wanted> values) {
            throw SharedLoad.unrepeatable();
        }
    }
}
