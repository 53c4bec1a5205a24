/** Works out the settings from flags, files and the environment. */
@NullMarked
package dev.bobbin.cli.configure;

import org.jspecify.annotations.NullMarked;
