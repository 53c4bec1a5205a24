/** Resolves `--packages`. */
@NullMarked
package dev.bobbin.packages;

import org.jspecify.annotations.NullMarked;
