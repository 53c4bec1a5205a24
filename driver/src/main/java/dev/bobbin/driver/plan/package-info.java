/** Lineages, how they are cut into stages, and the running of a job. */
@NullMarked
package dev.bobbin.driver.plan;

import org.jspecify.annotations.NullMarked;
