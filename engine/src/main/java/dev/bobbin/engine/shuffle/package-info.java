/** The map side of a shuffle. */
@NullMarked
package dev.bobbin.engine.shuffle;

import org.jspecify.annotations.NullMarked;
