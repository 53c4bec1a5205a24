/** The one thread that owns the scheduler, and what crosses to it. */
@NullMarked
package dev.bobbin.driver.loop;

import org.jspecify.annotations.NullMarked;
