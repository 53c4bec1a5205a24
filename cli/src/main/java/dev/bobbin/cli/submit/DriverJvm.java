package dev.bobbin.cli.submit;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Installation;
import dev.bobbin.common.StartupCache;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.executor.JvmMemory;
import dev.bobbin.executor.JvmSetup;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** In client mode this JVM is the driver's, and a heap or options for it can be had only by starting again. */
record DriverJvm(Settings settings, Master master) {
    private static final String CONFIGURED = "bobbin.configured";

    /** Whether this JVM is the second, so that the first has made the checks. */
    static boolean isRestarted() {
        return Boolean.getBoolean(CONFIGURED);
    }

    boolean differsFromThisOne() {
        return !master.isClusterMode()
                && !isRestarted()
                && (settings.isGiven(Keys.DRIVER_MEMORY)
                        || !JvmSetup.ofDriver(settings).isPlain());
    }

    /** Replaces this process, so that the new JVM has its id, its terminal and its signals. It does not return. */
    @SuppressWarnings("restricted")
    void replaceThisOne(String subcommand, List<String> submitArguments) {
        var setup = JvmSetup.ofDriver(settings);
        var options = new ArrayList<>(
                settings.isGiven(Keys.DRIVER_MEMORY) ? setup.options(JvmMemory.ofDriver(settings)) : setup.options());
        options.add("-D" + CONFIGURED + "=true");
        var command = new ArrayList<>(Installation.javaCommand(
                master instanceof Master.Yarn ? StartupCache.FULL : StartupCache.CORE, options));
        command.addAll(List.of("dev.bobbin.cli.Main", subcommand));
        command.addAll(submitArguments);
        var variables = setup.environment(System.getenv()).entrySet().stream()
                .map(variable -> variable.getKey() + "=" + variable.getValue())
                .toList();

        var linker = Linker.nativeLinker();
        var execve = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("execve"),
                FunctionDescriptor.of(
                        ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.ADDRESS, ValueLayout.ADDRESS));
        try (var arena = Arena.ofConfined()) {
            var _ = (int) execve.invokeExact(
                    arena.allocateFrom(command.getFirst()), arrayOf(command, arena), arrayOf(variables, arena));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        throw new BobbinException("Could not start " + command.getFirst() + " with the driver's options.");
    }

    private static MemorySegment arrayOf(List<String> texts, Arena arena) {
        var array = arena.allocate(ValueLayout.ADDRESS, texts.size() + 1);
        for (int i = 0; i < texts.size(); i++) {
            array.setAtIndex(ValueLayout.ADDRESS, i, arena.allocateFrom(texts.get(i)));
        }
        return array;
    }
}
