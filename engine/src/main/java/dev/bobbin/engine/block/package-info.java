/** Packed records at rest and on the move: map outputs, cached partitions and spills. */
@NullMarked
package dev.bobbin.engine.block;

import org.jspecify.annotations.NullMarked;
