/** The one sort, and the one cogroup, which is built on it. Both work on packed records. */
@NullMarked
package dev.bobbin.engine.sort;

import org.jspecify.annotations.NullMarked;
