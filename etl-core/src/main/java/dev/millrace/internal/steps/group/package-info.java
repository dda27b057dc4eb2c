/** The steps that gather rows by a key: group, pivot, distinct, keepLast and the profile. */
@NullMarked
package dev.millrace.internal.steps.group;

import org.jspecify.annotations.NullMarked;
