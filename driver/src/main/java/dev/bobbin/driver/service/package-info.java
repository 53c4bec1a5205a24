/** The {@code ExecutorService} whose tasks run on executors. */
@NullMarked
package dev.bobbin.driver.service;

import org.jspecify.annotations.NullMarked;
