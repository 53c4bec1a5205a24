/** {@code bobbin minicluster}. The cluster has a process and a class path of its own. */
@NullMarked
package dev.bobbin.cli.minicluster;

import org.jspecify.annotations.NullMarked;
