/** Values as bytes. */
@NullMarked
package dev.bobbin.common.wire;

import org.jspecify.annotations.NullMarked;
