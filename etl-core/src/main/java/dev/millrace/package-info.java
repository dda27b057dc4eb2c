/** The words that users type: {@link dev.millrace.Pipeline}, its steps, its records and its reports. */
@NullMarked
package dev.millrace;

import org.jspecify.annotations.NullMarked;
