/** What a column of text is, and how a value of one type becomes another without changing. */
@NullMarked
package dev.millrace.internal.typing;

import org.jspecify.annotations.NullMarked;
