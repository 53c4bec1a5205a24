/** Combining the values of equal keys within a memory budget. */
@NullMarked
package dev.bobbin.engine.aggregate;

import org.jspecify.annotations.NullMarked;
