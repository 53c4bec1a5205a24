package dev.bobbin.driver.shipping;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Setting;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.driver.plan.Lazy;
import dev.bobbin.engine.file.RemoteFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;

/** Turns locations into items: expands globs, fetches what has to be fetched, and gives each a name of its own. */
public final class Gatherer {
    /** A smaller file is quicker to fetch and send along than to have every node fetch on its own. */
    private static final long LEFT_IN_PLACE_FROM_BYTES = 4 << 20;

    private static final int DOWNLOADS_AT_ONCE = 8;
    private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+):/.*", Pattern.DOTALL);

    /** A location as it was written, and who gave it. */
    public record Wish(Item.Kind kind, String location, String givenBy) {}

    /** What is fetched to this machine. */
    public enum Reach {
        EVERYTHING,
        /** Large files that the nodes can fetch are left where they are. */
        FOR_NODES,
        /** No server is contacted, and what one has stands as it was written. */
        NOTHING
    }

    private record Found(Wish wish, String name, Callable<Item> fetch) {}

    private final Settings settings;
    private final Scratch scratch;
    private final Reach reach;
    private final Supplier<RemoteFiles> remote;
    private final Supplier<Downloads> downloads;

    public Gatherer(Settings settings, Scratch scratch, Reach reach) {
        this.settings = settings;
        this.scratch = scratch;
        this.reach = reach;
        this.remote = new Lazy<>(() -> new RemoteFiles(settings));
        this.downloads = new Lazy<>(() -> new Downloads(settings.get(Keys.NETWORK_TIMEOUT)));
    }

    /** All that the settings list, but for packages. */
    public static List<Wish> wishesIn(Settings settings, boolean onYarn) {
        var wishes = new ArrayList<Wish>();
        BiConsumer<Item.Kind, Map.Entry<Setting<List<String>>, String>> add =
                (kind, given) -> settings.get(given.getKey())
                        .forEach(location -> wishes.add(new Wish(kind, location, given.getValue())));
        add.accept(Item.Kind.JAR, Map.entry(Keys.JARS, "--jars"));
        add.accept(Item.Kind.FILE, Map.entry(Keys.FILES, "--files"));
        add.accept(Item.Kind.ARCHIVE, Map.entry(Keys.ARCHIVES, "--archives"));
        add.accept(Item.Kind.PYTHON_LIBRARY, Map.entry(Keys.PYTHON_FILES, "--py-files"));
        if (onYarn) {
            add.accept(Item.Kind.JAR, Map.entry(YarnKeys.JARS, YarnKeys.JARS.key()));
            add.accept(Item.Kind.FILE, Map.entry(YarnKeys.FILES, YarnKeys.FILES.key()));
            add.accept(Item.Kind.ARCHIVE, Map.entry(YarnKeys.ARCHIVES, YarnKeys.ARCHIVES.key()));
        }
        return wishes;
    }

    /** Returns the earlier items, followed by those that the settings list, with the jars of their packages. */
    public List<Item> gatherAll(List<Item> earlier, Settings lists, boolean onYarn) {
        var items = new ArrayList<>(earlier);
        items.addAll(gather(wishesIn(lists, onYarn)));
        var packages = lists.get(Keys.PACKAGES);
        items.addAll(
                reach == Reach.NOTHING
                        ? packages.stream()
                                .map(name -> new Item(Item.Kind.JAR, name, "", "Maven"))
                                .toList()
                        : Packages.resolve(packages, settings));
        return withoutRepeats(items);
    }

    public List<Item> gather(List<Wish> wishes) {
        var found = wishes.stream()
                .flatMap(wish -> attempt(wish, () -> find(wish)).stream())
                .toList();
        if (wishes.stream().allMatch(wish -> isOnDisk(schemeOf(wish.location())))) {
            return found.stream().map(Gatherer::fetch).toList();
        }
        return found.stream()
                .gather(Gatherers.mapConcurrent(DOWNLOADS_AT_ONCE, Gatherer::fetch))
                .toList();
    }

    private List<Found> find(Wish wish) throws IOException {
        int hash = LocalGlobs.exists(wish.location()) ? -1 : wish.location().lastIndexOf('#');
        var location = hash < 0 ? wish.location() : wish.location().substring(0, hash);
        var scheme = schemeOf(location);
        if (reach == Reach.NOTHING && !isOnDisk(scheme)) {
            var name = wish.location().substring(Math.max(hash, location.lastIndexOf('/')) + 1);
            return List.of(new Found(wish, name, () -> new Item(wish.kind(), name, "", location)));
        }
        List<Found> matches = switch (scheme) {
            case "", "file" ->
                LocalGlobs.find(location).stream()
                        .map(file -> new Found(wish, file.getFileName().toString(), () -> Item.of(wish.kind(), file)))
                        .toList();
            case "local" -> {
                var file = Path.of(location.replaceFirst("^(?i)local:/+", "/"));
                yield List.of(new Found(
                        wish,
                        String.valueOf(file.getFileName()),
                        () -> new Item(wish.kind(), "", file.toString(), Item.EVERYWHERE)));
            }
            case "http", "https" -> {
                var address = URI.create(location.replace(" ", "%20"));
                var name = address.getPath().substring(address.getPath().lastIndexOf('/') + 1);
                yield List.of(new Found(
                        wish,
                        name,
                        () -> Item.of(
                                wish.kind(),
                                downloads.get().fetch(address, newFile(name.isEmpty() ? "download" : name)))));
            }
            default -> findRemote(wish, location, scheme);
        };
        if (matches.isEmpty() || (hash >= 0 && matches.size() > 1)) {
            throw new IOException(
                    matches.isEmpty()
                            ? "no file matches it"
                            : matches.size() + " files match it, and an alias can name only one");
        }
        for (var match : matches) {
            if (wish.kind() == Item.Kind.ARCHIVE
                    && RemoteFiles.ARCHIVE_ENDINGS.stream()
                            .noneMatch(match.name().toLowerCase(Locale.ROOT)::endsWith)) {
                throw new IOException(
                        "the name of an archive must end in one of " + String.join(", ", RemoteFiles.ARCHIVE_ENDINGS));
            }
        }
        return hash < 0
                ? matches
                : List.of(new Found(
                        wish,
                        wish.location().substring(hash + 1),
                        matches.getFirst().fetch()));
    }

    private List<Found> findRemote(Wish wish, String location, String scheme) throws IOException {
        var forced = settings.get(YarnKeys.FORCE_DOWNLOAD);
        boolean nodesCanRead = !forced.contains("*") && forced.stream().noneMatch(scheme::equalsIgnoreCase);
        var files = remote.get().find(location);
        if (files.size() == 1 && files.getFirst().isDirectory()) {
            throw new IOException(LocalGlobs.DIRECTORY);
        }
        return files.stream()
                .filter(file -> !file.isDirectory())
                .map(file -> new Found(wish, file.name(), () -> {
                    boolean leftInPlace = nodesCanRead && file.bytes() >= LEFT_IN_PLACE_FROM_BYTES;
                    var path = "";
                    if (reach == Reach.EVERYTHING || !leftInPlace) {
                        path = newFile(file.name()).toString();
                        remote.get().download(file, Path.of(path));
                    }
                    return new Item(wish.kind(), "", path, leftInPlace ? file.uri() : "");
                }))
                .toList();
    }

    private Path newFile(String name) throws IOException {
        return scratch.newDirectory("download").resolve(name);
    }

    private static Item fetch(Found found) {
        return attempt(found.wish(), () -> {
            if (found.name().matches("\\.{0,2}|.*/.*")) {
                throw new IOException("'" + found.name() + "' cannot be the name of a file. Give it one after a #");
            }
            var item = found.fetch().call();
            return new Item(item.kind(), found.name(), item.path(), item.source());
        });
    }

    private static List<Item> withoutRepeats(List<Item> items) {
        var byName = new LinkedHashMap<String, Item>();
        for (var item : items) {
            var first = byName.putIfAbsent(item.name(), item);
            if (first != null && !isSame(first, item)) {
                throw new BobbinException(
                        "Two different files are both named %s: %s and %s. Leave one out, or rename it with #, as in %s#other-name."
                                .formatted(item.name(), describe(first), describe(item), describe(item)));
            }
            // One jar may be given as a file too.
            if (first != null && item.kind() != Item.Kind.FILE) {
                byName.put(item.name(), item);
            }
        }
        return List.copyOf(byName.values());
    }

    private static boolean isSame(Item one, Item other) {
        if ((one.kind() == Item.Kind.ARCHIVE) != (other.kind() == Item.Kind.ARCHIVE)) {
            return false;
        }
        try {
            return describe(one).equals(describe(other))
                    || (!one.path().isEmpty()
                            && !other.path().isEmpty()
                            && Files.mismatch(Path.of(one.path()), Path.of(other.path())) < 0);
        } catch (IOException _) {
            return false;
        }
    }

    private static String describe(Item item) {
        return item.source().isEmpty() || item.isEverywhere() ? item.source() + item.path() : item.source();
    }

    private static String schemeOf(String location) {
        var scheme = SCHEME.matcher(location);
        return scheme.matches() ? scheme.group(1).toLowerCase(Locale.ROOT) : "";
    }

    private static boolean isOnDisk(String scheme) {
        return scheme.isEmpty() || scheme.equals("file") || scheme.equals("local");
    }

    private static <T> T attempt(Wish wish, Callable<T> step) {
        try {
            return step.call();
        } catch (Exception e) {
            var reason = requireNonNullElse(e.getMessage(), e.toString())
                    .lines()
                    .findFirst()
                    .orElse("")
                    .replaceFirst("\\.$", "");
            throw new BobbinException(
                    "%s names %s, but %s."
                            .formatted(wish.givenBy(), wish.location().replaceAll("(?<=://)[^/@]+@", ""), reason),
                    e);
        }
    }
}
