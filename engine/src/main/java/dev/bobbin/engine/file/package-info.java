/** Files on Hadoop's file systems. No other part of the engine loads Hadoop. */
@NullMarked
package dev.bobbin.engine.file;

import org.jspecify.annotations.NullMarked;
