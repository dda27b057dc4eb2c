/** A pipeline as a value, and the rules by which tables unite. */
@NullMarked
package dev.millrace.internal.plan;

import org.jspecify.annotations.NullMarked;
