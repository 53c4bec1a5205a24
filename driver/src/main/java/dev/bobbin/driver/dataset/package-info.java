/** The datasets of the API, each operator put together from the engine's few. */
@NullMarked
package dev.bobbin.driver.dataset;

import org.jspecify.annotations.NullMarked;
