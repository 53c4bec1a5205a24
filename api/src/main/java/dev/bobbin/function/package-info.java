/** The functions that datasets take. They are serializable and may throw. */
@NullMarked
package dev.bobbin.function;

import org.jspecify.annotations.NullMarked;
