/** Where the cores come from: threads of this JVM, or executor processes. */
@NullMarked
package dev.bobbin.driver.backend;

import org.jspecify.annotations.NullMarked;
