package dev.bobbin.cli.submit;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Installation;
import dev.bobbin.common.StartupCache;
import dev.bobbin.common.settings.DeployMode;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.executor.JvmMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** In client mode this JVM is the driver's, and a heap or options for it can be had only by starting again. */
record DriverJvm(Settings settings, Master master) {
    private static final String CONFIGURED = "bobbin.configured";

    boolean differsFromThisOne() {
        boolean inCluster = master instanceof Master.Yarn(var mode) && mode == DeployMode.CLUSTER;
        // In cluster mode too, so that a bad option is refused before the upload.
        var _ = options();
        return !inCluster
                && !Boolean.getBoolean(CONFIGURED)
                && (settings.isGiven(Keys.DRIVER_MEMORY) || settings.isGiven(Keys.DRIVER_JAVA_OPTIONS));
    }

    /** Replaces this process, so that the new JVM has its id, its terminal and its signals. It does not return. */
    @SuppressWarnings("restricted")
    void replaceThisOne(List<String> submitArguments) {
        var options = new ArrayList<>(options());
        options.add("-D" + CONFIGURED + "=true");
        var command = new ArrayList<>(Installation.javaCommand(
                master instanceof Master.Yarn ? StartupCache.FULL : StartupCache.CORE, options));
        command.addAll(List.of("dev.bobbin.cli.Main", "submit"));
        command.addAll(submitArguments);

        var linker = Linker.nativeLinker();
        var execv = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("execv"),
                FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.ADDRESS));
        try (var arena = Arena.ofConfined()) {
            var argv = arena.allocate(ValueLayout.ADDRESS, command.size() + 1);
            for (int i = 0; i < command.size(); i++) {
                argv.setAtIndex(ValueLayout.ADDRESS, i, arena.allocateFrom(command.get(i)));
            }
            var _ = (int) execv.invokeExact(arena.allocateFrom(command.getFirst()), argv);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        throw new BobbinException("Could not start " + command.getFirst() + " with the driver's options.");
    }

    private List<String> options() {
        return settings.isGiven(Keys.DRIVER_MEMORY)
                ? JvmMemory.ofDriver(settings).jvmOptions(settings, Keys.DRIVER_JAVA_OPTIONS)
                : JvmMemory.withCollector(settings, Keys.DRIVER_JAVA_OPTIONS);
    }
}
