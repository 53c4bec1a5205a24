/** {@code bobbin submit}: from a command line to a running program. */
@NullMarked
package dev.bobbin.cli.submit;

import org.jspecify.annotations.NullMarked;
