/** Excel workbooks. With this module present, {@code Sources.path} and {@code Sinks.path} know {@code .xlsx}. */
@NullMarked
package dev.millrace.excel;

import org.jspecify.annotations.NullMarked;
