package dev.bobbin.common.program;

import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Loads a program. Its own jars come first, so that its libraries win over Bobbin's, except for the classes that the
 * two must share. Those come from the program only if Bobbin lacks them, as it does Hadoop's connectors.
 */
public final class UserClassLoader extends URLClassLoader {
    private static final List<String> SHARED = List.of("java.", "dev.bobbin.", "org.apache.hadoop.", "org.slf4j.");

    static {
        registerAsParallelCapable();
    }

    private final Map<String, byte[]> typed = new ConcurrentHashMap<>();
    private final List<Map.Entry<String, byte[]>> definitions = new CopyOnWriteArrayList<>();

    public UserClassLoader(List<Path> jars) {
        this(jars, UserClassLoader.class.getClassLoader());
    }

    public UserClassLoader(List<Path> jars, ClassLoader parent) {
        super(jars.stream().map(UserClassLoader::urlOf).toArray(URL[]::new), parent);
    }

    public void add(Path jar) {
        addURL(urlOf(jar));
    }

    /** Adds a class that is in no jar. */
    public void define(String name, byte[] bytes, boolean forExecutors) {
        typed.put(name, bytes);
        if (forExecutors) {
            definitions.add(Map.entry(name, bytes));
        }
    }

    /** Those that executors need. The list only grows. */
    public List<Map.Entry<String, byte[]>> definitions() {
        return definitions;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = typed.get(name);
        return bytes == null ? super.findClass(name) : defineClass(name, bytes, 0, bytes.length);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (isShared(name)) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            try {
                var loaded = findLoadedClass(name);
                return loaded != null ? loaded : findClass(name);
            } catch (ClassNotFoundException _) {
                return getParent().loadClass(name);
            }
        }
    }

    @Override
    public @Nullable URL getResource(String name) {
        // The cluster's Hadoop configuration and Hadoop's own defaults must not be shadowed by a fat jar's.
        boolean shared = isShared(name.replace('/', '.')) || name.matches("\\w+-(site|default)\\.xml");
        var own = shared ? null : findResource(name);
        return own != null ? own : super.getResource(name);
    }

    private static boolean isShared(String name) {
        for (var prefix : SHARED) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        var packageName = name.substring(0, Math.max(0, name.lastIndexOf('.')));
        for (var module : ModuleLayer.boot().modules()) {
            if (module.getPackages().contains(packageName)) {
                return true;
            }
        }
        return false;
    }

    public static URL urlOf(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new IllegalArgumentException(jar.toString(), e);
        }
    }
}
