/** Looking after applications once they have been submitted. */
@NullMarked
package dev.bobbin.yarn.inspect;

import org.jspecify.annotations.NullMarked;
