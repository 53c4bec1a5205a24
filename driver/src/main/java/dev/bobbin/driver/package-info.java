/** The API's implementation: datasets become plans, and plans become jobs. */
@NullMarked
package dev.bobbin.driver;

import org.jspecify.annotations.NullMarked;
