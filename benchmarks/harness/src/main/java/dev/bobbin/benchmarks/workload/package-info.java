/** The programs that are timed. */
@NullMarked
package dev.bobbin.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
