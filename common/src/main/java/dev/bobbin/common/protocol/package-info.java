/** What the driver and an executor say to each other. */
@NullMarked
package dev.bobbin.common.protocol;

import org.jspecify.annotations.NullMarked;
