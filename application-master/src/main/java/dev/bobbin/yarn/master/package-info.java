/** The ApplicationMaster: it negotiates containers for drivers and, in cluster mode, runs the program. */
@NullMarked
package dev.bobbin.yarn.master;

import org.jspecify.annotations.NullMarked;
