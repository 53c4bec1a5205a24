/** Packed, checksummed pairs on their way from map tasks to the tasks that read them. */
@NullMarked
package dev.bobbin.engine.shuffle;

import org.jspecify.annotations.NullMarked;
