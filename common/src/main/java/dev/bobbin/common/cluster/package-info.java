/** The seam between a driver and whatever gives it executors. */
@NullMarked
package dev.bobbin.common.cluster;

import org.jspecify.annotations.NullMarked;
