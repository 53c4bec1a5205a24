/** Decides what runs where. It has no thread, lock, socket or clock: events go in and commands come out. Start at {@link dev.bobbin.scheduler.Scheduler}. */
@NullMarked
package dev.bobbin.scheduler;

import org.jspecify.annotations.NullMarked;
