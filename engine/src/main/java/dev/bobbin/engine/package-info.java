/** What tasks share within one executor. */
@NullMarked
package dev.bobbin.engine;

import org.jspecify.annotations.NullMarked;
