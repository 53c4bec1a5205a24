/** The commands that look after applications and the way to the cluster. */
@NullMarked
package dev.bobbin.cli.manage;

import org.jspecify.annotations.NullMarked;
