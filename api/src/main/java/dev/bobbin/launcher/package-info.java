/** Submitting applications from another program. */
@NullMarked
package dev.bobbin.launcher;

import org.jspecify.annotations.NullMarked;
