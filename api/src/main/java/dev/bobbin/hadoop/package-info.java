/** Files in Hadoop's formats. A program that uses this package compiles against Hadoop's client jars too. */
@NullMarked
package dev.bobbin.hadoop;

import org.jspecify.annotations.NullMarked;
