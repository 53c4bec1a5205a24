/** The operators that need neither a table, a sort nor a file. */
@NullMarked
package dev.bobbin.engine.operator;

import org.jspecify.annotations.NullMarked;
