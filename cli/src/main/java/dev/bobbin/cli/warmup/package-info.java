/** Training of the JVM's ahead-of-time caches, which only the JDK build that made them accepts. */
@NullMarked
package dev.bobbin.cli.warmup;

import org.jspecify.annotations.NullMarked;
