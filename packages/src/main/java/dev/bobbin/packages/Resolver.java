package dev.bobbin.packages;

import static java.util.Objects.requireNonNullElse;

import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.context.Runtimes;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.Exclusion;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;
import org.eclipse.aether.util.artifact.JavaScopes;
import org.eclipse.aether.util.filter.DependencyFilterUtils;

/**
 * Finds packages and all that they need at run time, as Maven would with the user's settings.xml. It is given lists of
 * {@code packages}, {@code excludes}, {@code repositories} and {@code settings}, and returns the jars by name. Its caller
 * shares only the JDK's types with it.
 */
public final class Resolver implements Function<Map<String, List<String>>, Map<String, Path>> {
    @Override
    public Map<String, Path> apply(Map<String, List<String>> request) {
        Function<String, List<String>> given = name -> request.getOrDefault(name, List.of());
        var exclusions = Stream.concat(
                        Stream.of("org.apache.spark:*", "dev.bobbin:*"), given.apply("excludes").stream())
                .map(Resolver::exclusion)
                .toList();
        var wanted = given.apply("packages").stream()
                .map(coordinates -> dependency(coordinates, exclusions))
                .toList();
        var overrides = ContextOverrides.create()
                .withUserSettings(true)
                .addRepositoriesOp(ContextOverrides.AddRepositoriesOp.PREPEND)
                .repositories(given.apply("repositories").stream()
                        .map(Resolver::repository)
                        .toList());
        given.apply("settings").forEach(file -> overrides.withUserSettingsXmlOverride(Path.of(file)));
        try (var maven = Runtimes.INSTANCE.getRuntime().create(overrides.build())) {
            // Last, so that settings.xml can replace it or name a mirror.
            var repositories = maven.repositorySystem()
                    .newResolutionRepositories(
                            maven.repositorySystemSession(),
                            Stream.concat(maven.remoteRepositories().stream(), Stream.of(ContextOverrides.CENTRAL))
                                    .toList());
            var all = new DependencyRequest(
                    new CollectRequest(wanted, List.of(), repositories),
                    DependencyFilterUtils.classpathFilter(JavaScopes.RUNTIME));
            var jars = new LinkedHashMap<String, Path>();
            for (var result : maven.repositorySystem()
                    .resolveDependencies(maven.repositorySystemSession(), all)
                    .getArtifactResults()) {
                var file = result.getArtifact().getFile();
                if (file.getName().endsWith(".jar")) {
                    jars.put(result.getArtifact().getGroupId() + "_" + file.getName(), file.toPath());
                }
            }
            return jars;
        } catch (DependencyResolutionException | RuntimeException e) {
            throw new IllegalArgumentException(
                    "Cannot resolve --packages: %s. Check the coordinates, or name a repository with --repositories or in Maven's settings.xml."
                            .formatted(e.getMessage()),
                    e);
        }
    }

    private static Dependency dependency(String coordinates, List<Exclusion> exclusions) {
        if (!coordinates.matches("[^:\\s]+(:[^:\\s]+){2,4}")) {
            throw new IllegalArgumentException(
                    "--packages takes group:artifact:version, but was given '" + coordinates + "'.");
        }
        return new Dependency(new DefaultArtifact(coordinates), JavaScopes.RUNTIME, false, exclusions);
    }

    private static Exclusion exclusion(String name) {
        var parts = name.split(":", -1);
        if (parts.length != 2) {
            throw new IllegalArgumentException(
                    "--exclude-packages takes group:artifact, but was given '" + name + "'.");
        }
        return new Exclusion(parts[0], parts[1], "*", "*");
    }

    /** Its id, for a server in settings.xml to give the password, is its host and path with hyphens. */
    private static RemoteRepository repository(String url) {
        var address = URI.create(url);
        var id = requireNonNullElse(address.getHost(), "local")
                + address.getPath().replaceAll("\\W+", "-").replaceFirst("-$", "");
        return new RemoteRepository.Builder(id, "default", url).build();
    }
}
