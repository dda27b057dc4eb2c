/**
 * The words that users type: {@link dev.millrace.Pipeline}, its steps, its records and its reports.
 *
 * @serial exclude
 */
@NullMarked
package dev.millrace;

import org.jspecify.annotations.NullMarked;
