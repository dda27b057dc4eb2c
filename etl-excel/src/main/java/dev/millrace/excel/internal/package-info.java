/** Reads and writes the parts of an xlsx workbook. */
@NullMarked
package dev.millrace.excel.internal;

import org.jspecify.annotations.NullMarked;
