/** What the movies job knows about films, as pipelines that any engine can run. */
@NullMarked
package dev.millrace.examples.movies;

import org.jspecify.annotations.NullMarked;
