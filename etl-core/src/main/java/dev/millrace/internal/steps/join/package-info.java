/** The hash join, in memory and on disk. */
@NullMarked
package dev.millrace.internal.steps.join;

import org.jspecify.annotations.NullMarked;
