/** Finds the inputs of a source in folders, archives and streams. */
@NullMarked
package dev.millrace.formats.internal.files;

import org.jspecify.annotations.NullMarked;
