/** Finds the rows of an XML document and reads them. */
@NullMarked
package dev.millrace.formats.internal.xml;

import org.jspecify.annotations.NullMarked;
