/** Single values as text: their plain spelling, and JSON. */
@NullMarked
package dev.millrace.internal.value;

import org.jspecify.annotations.NullMarked;
