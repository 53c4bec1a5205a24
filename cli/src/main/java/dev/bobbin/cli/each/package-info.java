/** {@code bobbin each}. */
@NullMarked
package dev.bobbin.cli.each;

import org.jspecify.annotations.NullMarked;
