/** One load into one table: match the columns, fit the rows, write them, publish them. It knows no database by name. */
@NullMarked
package dev.millrace.jdbc.internal.load;

import org.jspecify.annotations.NullMarked;
