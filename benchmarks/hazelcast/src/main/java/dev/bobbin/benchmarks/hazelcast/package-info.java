/** The peer of Bobbin's {@code ExecutorService}. */
@NullMarked
package dev.bobbin.benchmarks.hazelcast;

import org.jspecify.annotations.NullMarked;
