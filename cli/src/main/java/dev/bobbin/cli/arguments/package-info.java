/** Parsing of command lines. */
@NullMarked
package dev.bobbin.cli.arguments;

import org.jspecify.annotations.NullMarked;
