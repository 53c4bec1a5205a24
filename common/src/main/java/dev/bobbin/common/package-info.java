/** Small things that every Bobbin process uses. */
@NullMarked
package dev.bobbin.common;

import org.jspecify.annotations.NullMarked;
