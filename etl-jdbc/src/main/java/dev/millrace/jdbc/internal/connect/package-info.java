/** Where connections come from, and the transactions that loads, queries and statements share on them. */
@NullMarked
package dev.millrace.jdbc.internal.connect;

import org.jspecify.annotations.NullMarked;
