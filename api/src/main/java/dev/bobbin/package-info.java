/** The API that Bobbin programs use. Start at {@link dev.bobbin.Bobbin}. */
@NullMarked
package dev.bobbin;

import org.jspecify.annotations.NullMarked;
