/** What tasks share with the program: broadcasts, accumulators and files. */
@NullMarked
package dev.bobbin.engine.shared;

import org.jspecify.annotations.NullMarked;
