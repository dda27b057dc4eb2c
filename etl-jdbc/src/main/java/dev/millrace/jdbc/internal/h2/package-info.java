/** H2, embedded or as a server. */
@NullMarked
package dev.millrace.jdbc.internal.h2;

import org.jspecify.annotations.NullMarked;
