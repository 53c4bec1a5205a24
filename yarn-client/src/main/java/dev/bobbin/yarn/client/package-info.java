/** Packages, stages, submits and follows a YARN application. */
@NullMarked
package dev.bobbin.yarn.client;

import org.jspecify.annotations.NullMarked;
