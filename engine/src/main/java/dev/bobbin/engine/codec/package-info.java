/** Records as bytes, and keys by content. */
@NullMarked
package dev.bobbin.engine.codec;

import org.jspecify.annotations.NullMarked;
