/** The executor process, and the one description of how to start it. */
@NullMarked
package dev.bobbin.executor;

import org.jspecify.annotations.NullMarked;
