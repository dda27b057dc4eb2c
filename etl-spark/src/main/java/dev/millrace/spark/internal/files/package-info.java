/** Finds and reads the files of a source through Hadoop's file systems. */
@NullMarked
package dev.millrace.spark.internal.files;

import org.jspecify.annotations.NullMarked;
