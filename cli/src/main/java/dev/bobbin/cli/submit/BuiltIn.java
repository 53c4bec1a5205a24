package dev.bobbin.cli.submit;

import dev.bobbin.Application;
import dev.bobbin.common.program.Item;
import java.util.List;

/**
 * A program of Bobbin's own that takes the flags of {@code submit}, and is started just as a user's would be.
 *
 * @param command the subcommand
 * @param files what it ships besides those that the flags name
 */
public record BuiltIn(String command, Class<? extends Application> main, List<String> arguments, List<Item> files) {}
