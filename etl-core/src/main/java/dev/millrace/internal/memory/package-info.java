/** The memory budget, and the temporary files that hold what does not fit in it. */
@NullMarked
package dev.millrace.internal.memory;

import org.jspecify.annotations.NullMarked;
