/** Runs Millrace and its peers as whole processes, checks that they agree, and compares their times. */
@NullMarked
package dev.millrace.benchmarks;

import org.jspecify.annotations.NullMarked;
