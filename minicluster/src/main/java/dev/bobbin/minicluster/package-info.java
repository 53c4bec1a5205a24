/** Real YARN and HDFS on loopback, in one process. */
@NullMarked
package dev.bobbin.minicluster;

import org.jspecify.annotations.NullMarked;
