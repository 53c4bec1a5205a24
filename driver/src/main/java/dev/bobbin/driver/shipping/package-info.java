/** Finds the jars, files and archives that the settings name. */
@NullMarked
package dev.bobbin.driver.shipping;

import org.jspecify.annotations.NullMarked;
