package dev.millrace.jdbc.internal.driver;

import dev.millrace.EtlException;
import dev.millrace.internal.text.Messages;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Objects;

/** An error that the database or its driver gave. */
public final class SqlFailure extends EtlException {
    /** Why a statement failed, as far as a load acts on it. */
    public enum Reason {
        LOCK_TIMEOUT,
        /** The database chose this transaction to give way to another, as in a deadlock. */
        CONFLICT,
        /** The connection broke or was closed, so the statement may or may not have run. */
        CONNECTION_LOST,
        /** A value that has to be unique is not. */
        DUPLICATE,
        /** Any other fault in the values of a row. */
        BAD_ROW,
        /** The user lacks a right. */
        DENIED,
        OTHER;

        public boolean isAboutLocks() {
            return this == LOCK_TIMEOUT || this == CONFLICT;
        }

        public boolean isAboutData() {
            return this == DUPLICATE || this == BAD_ROW;
        }
    }

    private static final int LONGEST_MESSAGE = 600;

    public SqlFailure(SQLException failure) {
        super(Kind.FAILED, describe(failure), failure);
    }

    /** Makes an error of our own, which is to be handled as one of the database's with that SQL state. */
    public SqlFailure(String message, String state) {
        this(new SQLException(message, state));
    }

    /** Returns the conflict of a replace that has found the rows of another session among its own. */
    public static SqlFailure otherWriter(String table) {
        return new SqlFailure("Another session is writing to " + table, "40001");
    }

    public SQLException sql() {
        return (SQLException) Objects.requireNonNull(getCause());
    }

    /** Returns the five characters of the SQL state, or nothing where the driver gives none. */
    public String state() {
        return Objects.requireNonNullElse(telling(sql()).getSQLState(), "");
    }

    /** Tells whether the connection broke or was closed, so that the statement may or may not have run. */
    public boolean isConnectionLost() {
        // PostgreSQL ends a session with 57P and 25P03 or 25P04. The last states are H2's.
        return state().matches("(08|57P).*|25P0[34]|90007|90067|90098|90121");
    }

    /** Returns the reason that the SQL state gives. */
    public Reason standardReason() {
        if (isConnectionLost()) {
            return Reason.CONNECTION_LOST;
        }
        return switch (state()) {
            case "HYT00" -> Reason.LOCK_TIMEOUT;
            case "40001", "40P01" -> Reason.CONFLICT;
            case "23505" -> Reason.DUPLICATE;
            case "42501" -> Reason.DENIED;
            default -> state().matches("2[23].*") ? Reason.BAD_ROW : Reason.OTHER;
        };
    }

    /** Returns this as the error to show for something such as {@code The load into cars}. */
    public EtlException of(Kind kind, String what, String advice) {
        String lost = isConnectionLost() ? " The connection to the database was lost." : "";
        return new EtlException(kind, what + " failed: " + getMessage() + lost + advice, sql());
    }

    /** A batch's own error repeats its statement and values and, in MariaDB's driver, may lack the state. */
    private static SQLException telling(SQLException failure) {
        if (!(failure instanceof BatchUpdateException)) {
            return failure;
        }
        return Objects.requireNonNullElse(
                failure.getNextException(),
                failure.getCause() instanceof SQLException cause ? telling(cause) : failure);
    }

    private static String describe(SQLException failure) {
        // H2 appends the statement. SQLite's driver starts with words such as "SQL error or missing database".
        // PostgreSQL's detail of a failed CHECK or NOT NULL is the whole row, with values that the input never had.
        SQLException telling = telling(failure);
        String message = String.valueOf(telling.getMessage())
                .replaceFirst(String.valueOf(telling.getSQLState()).matches("23502|23514") ? "(?s)\\n.*" : "^", "")
                .replaceFirst("(?s); SQL statement:.*", "")
                .replaceFirst("(?s)^\\[SQLITE_\\w+] [^(]*\\((.*)\\)$", "$1")
                .replaceFirst("^(ERROR:|\\(conn=\\d+\\)) ", "")
                .replaceAll("(?<!\\.)\\n\\s+", ". ")
                .replaceAll("\\n\\s+", " ");
        return Messages.sentence(Messages.oneLine(message, LONGEST_MESSAGE));
    }
}
