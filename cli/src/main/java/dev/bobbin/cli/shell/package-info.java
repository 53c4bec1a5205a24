/** {@code bobbin shell}. */
@NullMarked
package dev.bobbin.cli.shell;

import org.jspecify.annotations.NullMarked;
