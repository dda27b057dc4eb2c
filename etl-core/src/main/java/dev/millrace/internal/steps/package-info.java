/** The steps that work on rows and columns, one in each file. */
@NullMarked
package dev.millrace.internal.steps;

import org.jspecify.annotations.NullMarked;
