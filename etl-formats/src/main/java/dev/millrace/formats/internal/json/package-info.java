/** Finds the rows of a JSON file and reads them. */
@NullMarked
package dev.millrace.formats.internal.json;

import org.jspecify.annotations.NullMarked;
