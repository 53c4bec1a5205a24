package dev.bobbin.yarn.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bobbin.common.Installation;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.yarn.master.YarnSetup;
import java.io.IOException;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.hadoop.security.UserGroupInformation;

/** Loads what a client and a master load on their way to the first container, for the start-up cache to record. */
public final class YarnRehearsal {
    private YarnRehearsal() {}

    public static void run(Installation installation) throws IOException {
        YarnSetup.configuration(Settings.NONE);
        UserGroupInformation.getCurrentUser();
        try (var list = requireNonNull(YarnRehearsal.class.getResourceAsStream("startup-classes.txt"))) {
            new String(list.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .forEach(YarnRehearsal::load);
        }
        for (var jar : installation.jars()) {
            if (jar.getFileName().toString().startsWith("bobbin-")) {
                try (var own = new JarFile(jar.toFile())) {
                    own.stream()
                            .map(JarEntry::getName)
                            .filter(name -> name.endsWith(".class"))
                            .forEach(name -> load(name.replace(".class", "").replace('/', '.')));
                }
            }
        }
    }

    private static void load(String name) {
        try {
            Class.forName(name, false, YarnRehearsal.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError _) {
            // The list was recorded on one JDK, and this may be another.
        }
    }
}
