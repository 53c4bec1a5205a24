/** The peer's side of the benchmarks. */
@NullMarked
package dev.bobbin.benchmarks.spark;

import org.jspecify.annotations.NullMarked;
