/**
 * What a fast source or sink implements: rows in column batches, and the services of a run.
 *
 * @serial exclude
 */
@NullMarked
package dev.millrace.spi;

import org.jspecify.annotations.NullMarked;
