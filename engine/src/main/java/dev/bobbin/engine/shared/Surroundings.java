package dev.bobbin.engine.shared;

import dev.bobbin.TaskContext;
import dev.bobbin.engine.Environment;

/** What the objects in a closure attach themselves to when a task decodes them. */
public interface Surroundings {
    static Surroundings current() {
        return (Surroundings) TaskContext.current();
    }

    Environment environment();

    Broadcasts broadcasts();

    TaskTallies tallies();

    ShippedFiles files();
}
