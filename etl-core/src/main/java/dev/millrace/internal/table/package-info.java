/** What the steps that hold rows are made of: paged stores, the key table, and buffers that overflow to disk. */
@NullMarked
package dev.millrace.internal.table;

import org.jspecify.annotations.NullMarked;
