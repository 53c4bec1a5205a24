package dev.bobbin;

import java.util.List;
import java.util.Map;

/**
 * What {@code bobbin submit} starts. A program's class may implement it, with a constructor that takes no arguments,
 * in place of having a {@code main} method.
 */
@FunctionalInterface
public interface Application {
    /**
     * Runs the program.
     *
     * @param arguments what followed the program on the command line
     * @param settings the settings that were given, by their {@code bobbin.*} keys
     */
    void start(List<String> arguments, Map<String, String> settings) throws Exception;
}
