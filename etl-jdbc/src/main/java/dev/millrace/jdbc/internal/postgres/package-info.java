/** PostgreSQL, loaded by COPY. */
@NullMarked
package dev.millrace.jdbc.internal.postgres;

import org.jspecify.annotations.NullMarked;
