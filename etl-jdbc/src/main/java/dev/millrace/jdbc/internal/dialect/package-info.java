/** What a load needs of a database, with the standard SQL and JDBC way as the default for each thing. */
@NullMarked
package dev.millrace.jdbc.internal.dialect;

import org.jspecify.annotations.NullMarked;
