/** SQLite, which enforces no type or length by itself. */
@NullMarked
package dev.millrace.jdbc.internal.sqlite;

import org.jspecify.annotations.NullMarked;
