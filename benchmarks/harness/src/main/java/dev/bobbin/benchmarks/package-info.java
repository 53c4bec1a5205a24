/** Runs each workload on Bobbin and on its peers, in turn on one mini cluster. docs/performance.md has the method. */
@NullMarked
package dev.bobbin.benchmarks;

import org.jspecify.annotations.NullMarked;
