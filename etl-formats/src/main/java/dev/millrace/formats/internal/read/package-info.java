/** Turns one input into typed rows, whatever its format and wherever it lies. */
@NullMarked
package dev.millrace.formats.internal.read;

import org.jspecify.annotations.NullMarked;
