/** Connections on which both ends have proved that they know a secret. */
@NullMarked
package dev.bobbin.common.net;

import org.jspecify.annotations.NullMarked;
