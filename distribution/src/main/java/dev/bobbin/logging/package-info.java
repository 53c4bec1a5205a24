/** Where SLF4J's messages go. */
@NullMarked
package dev.bobbin.logging;

import org.jspecify.annotations.NullMarked;
