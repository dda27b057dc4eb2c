/** Tables, columns and their types as plain values: what a database has, and what a load asks it to create. */
@NullMarked
package dev.millrace.jdbc.internal.catalog;

import org.jspecify.annotations.NullMarked;
