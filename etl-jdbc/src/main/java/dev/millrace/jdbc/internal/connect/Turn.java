package dev.millrace.jdbc.internal.connect;

import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.session.SqlFailure;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One load's, query's or statement's use of a transaction, which is its own or one that others share. */
public final class Turn {
    private final Transaction transaction;
    private final String what;
    private final boolean owner;
    private final @Nullable String before;
    private boolean over;

    Turn(Transaction transaction, String what, boolean owner, boolean share) {
        this.transaction = transaction;
        this.what = what;
        this.owner = owner;
        this.before = transaction.enter(what, share);
    }

    /** Returns a turn in the midst of another, which is waiting for it. */
    public static Turn within(Transaction transaction, String what) {
        return new Turn(transaction, what, false, true);
    }

    public Transaction transaction() {
        return transaction;
    }

    public Dialect dialect() {
        return transaction.dialect();
    }

    /** Tells whether the transaction ends with this turn. */
    public boolean isOwner() {
        return owner;
    }

    /** Does work, and words the database's errors as failures of this turn. */
    public <T> T explaining(Supplier<T> work) {
        try {
            return work.get();
        } catch (SqlFailure e) {
            throw transaction.explain(what, e);
        }
    }

    /** Ends the turn well. If its commit fails, the error ends with {@code unchanged} or says what is unknown. */
    public void succeed(String unchanged) {
        if (end() && owner) {
            transaction.commit(what, unchanged);
        }
    }

    /** Ends the turn, unless it has ended, and with it any hope for the transaction. */
    public void fail() {
        if (!over) {
            transaction.doom(what);
        }
        abandon();
    }

    /** Ends a turn that has changed nothing, unless it has ended. */
    public void abandon() {
        if (end() && owner) {
            transaction.rollback();
        }
    }

    private boolean end() {
        if (over) {
            return false;
        }
        over = true;
        transaction.leave(before);
        return true;
    }
}
