/** The code of a stage: a source, the steps fused onto it, and where the records end up. The driver makes it and tasks run it. */
@NullMarked
package dev.bobbin.engine.plan;

import org.jspecify.annotations.NullMarked;
