/** The shape of a stage's code, and what that code may use while it runs. */
@NullMarked
package dev.bobbin.engine.plan;

import org.jspecify.annotations.NullMarked;
