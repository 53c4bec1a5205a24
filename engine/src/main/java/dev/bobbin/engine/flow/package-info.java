/** Records in motion within one task. */
@NullMarked
package dev.bobbin.engine.flow;

import org.jspecify.annotations.NullMarked;
