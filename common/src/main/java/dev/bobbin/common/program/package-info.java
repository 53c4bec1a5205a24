/** Running a user's program as {@code java} would. */
@NullMarked
package dev.bobbin.common.program;

import org.jspecify.annotations.NullMarked;
