/** How the API finds its implementation. Not for programs. */
@NullMarked
package dev.bobbin.spi;

import org.jspecify.annotations.NullMarked;
