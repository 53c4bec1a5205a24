/** Functions and exceptions on their way between processes, by Java serialization. */
@NullMarked
package dev.bobbin.engine.closure;

import org.jspecify.annotations.NullMarked;
