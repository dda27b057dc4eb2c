/** Names and messages: matching a column's name, quoting a value, laying out a table. */
@NullMarked
package dev.millrace.internal.text;

import org.jspecify.annotations.NullMarked;
