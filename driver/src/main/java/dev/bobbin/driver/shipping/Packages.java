package dev.bobbin.driver.shipping;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Installation;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.program.LocalFiles;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Resolves Maven coordinates. The resolver has its own class path, since its libraries are neither shipped nor the program's. */
final class Packages {
    private Packages() {}

    @SuppressWarnings("unchecked") // It is known only by name.
    static List<Item> resolve(List<String> coordinates, Settings settings) {
        if (coordinates.isEmpty()) {
            return List.of();
        }
        var thread = Thread.currentThread();
        var previous = thread.getContextClassLoader();
        try (var loader = new URLClassLoader(classPath(), ClassLoader.getPlatformClassLoader())) {
            thread.setContextClassLoader(loader);
            var resolver = (Function<Map<String, List<String>>, Map<String, Path>>)
                    loader.loadClass("dev.bobbin.packages.Resolver")
                            .getConstructor()
                            .newInstance();
            var jars = resolver.apply(Map.of(
                    "packages", coordinates,
                    "excludes", settings.get(Keys.EXCLUDED_PACKAGES),
                    "repositories", settings.get(Keys.REPOSITORIES),
                    "settings",
                            settings
                                    .find(Keys.MAVEN_SETTINGS)
                                    .map(file -> LocalFiles.require(file, Keys.MAVEN_SETTINGS.key())
                                            .toString())
                                    .stream()
                                    .toList()));
            return jars.entrySet().stream()
                    .map(jar ->
                            new Item(Item.Kind.JAR, jar.getKey(), jar.getValue().toString(), ""))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new BobbinException(String.valueOf(e.getMessage()));
        } catch (IOException | ReflectiveOperationException e) {
            throw new BobbinException("This installation cannot resolve packages: " + e, e);
        } finally {
            thread.setContextClassLoader(previous);
        }
    }

    private static URL[] classPath() throws IOException {
        var urls = new ArrayList<URL>();
        try (var jars = Files.newDirectoryStream(
                Installation.require("--packages").lib().resolve("packages"))) {
            for (var jar : jars) {
                urls.add(jar.toUri().toURL());
            }
        }
        return urls.toArray(URL[]::new);
    }
}
