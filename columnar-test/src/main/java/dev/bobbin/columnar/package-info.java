/** A test program. */
@NullMarked
package dev.bobbin.columnar;

import org.jspecify.annotations.NullMarked;
