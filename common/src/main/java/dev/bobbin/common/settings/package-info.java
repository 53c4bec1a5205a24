/** The {@code bobbin.*} settings, each defined once. */
@NullMarked
package dev.bobbin.common.settings;

import org.jspecify.annotations.NullMarked;
