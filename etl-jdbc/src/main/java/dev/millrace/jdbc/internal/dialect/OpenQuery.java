package dev.millrace.jdbc.internal.dialect;

import java.sql.Statement;

/** A query that is ready to run, with its arguments bound, and how to read the columns of its result. */
public record OpenQuery(Statement statement, ColumnReader.Factory readers) {}
