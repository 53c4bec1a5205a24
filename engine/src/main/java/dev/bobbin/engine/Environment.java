package dev.bobbin.engine;

import dev.bobbin.common.program.UserClassLoader;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.engine.codec.Codecs;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The settings and classes of one program, as a driver or an executor has them. */
public final class Environment {
    private final Settings settings;
    private final UserClassLoader loader;
    private final Codecs codecs;
    private final Map<Class<?>, Object> services = new ConcurrentHashMap<>();

    private final Map<String, Path> files;

    public Environment(Settings settings, UserClassLoader loader, Map<String, Path> files) {
        this.files = files;
        this.loader = loader;
        this.settings = settings;
        this.codecs = new Codecs(loader);
    }

    public Settings settings() {
        return settings;
    }

    public UserClassLoader loader() {
        return loader;
    }

    /** Those that the program started with. */
    public Map<String, Path> files() {
        return files;
    }

    public Codecs codecs() {
        return codecs;
    }

    /** Makes something costly on first use, so that a job which does not need it never loads its classes. */
    public <T> T service(Class<T> type, Function<Environment, T> factory) {
        return type.cast(services.computeIfAbsent(type, _ -> factory.apply(this)));
    }
}
