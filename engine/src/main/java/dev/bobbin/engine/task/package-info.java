/** Running tasks. An executor process and local mode share all of it. */
@NullMarked
package dev.bobbin.engine.task;

import org.jspecify.annotations.NullMarked;
