package dev.bobbin.driver.shipping;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.program.ClassPath;
import dev.bobbin.common.program.Item;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.Utf8Entry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Finds the classes of a program that {@code bobbin submit} did not start, and packs those that are in no jar. */
public final class UnsubmittedProgram {
    private static final Pattern CLASS_NAME =
            Pattern.compile("(?<=L)[\\w$/]+(?=[;<])|^[\\w$/]+$", Pattern.UNICODE_CHARACTER_CLASS);

    private final Scratch scratch;
    private final List<Item> items = new ArrayList<>();

    private UnsubmittedProgram(Scratch scratch) {
        this.scratch = scratch;
    }

    /** Executors on this machine share the class path, and need only what is not on it. */
    public static List<Item> items(boolean withClassPath, Scratch scratch) {
        var program = new UnsubmittedProgram(scratch);
        try {
            program.addSourceProgram();
            for (var entry : withClassPath ? ClassPath.ofThisJvm().others() : List.<Path>of()) {
                program.add(Files.isDirectory(entry) ? program.pack(entry.toRealPath()) : entry);
            }
        } catch (IOException e) {
            throw new BobbinException("Cannot pack the program's classes: " + e, e);
        }
        return program.items;
    }

    private void add(Path jar) {
        items.add(new Item(Item.Kind.JAR, items.size() + "-" + jar.getFileName(), jar.toString(), ""));
    }

    /** A directory with the program's data, as {@code -cp .} may be, gives only its classes. */
    private Path pack(Path directory) throws IOException {
        boolean onlyClasses = Path.of("").toAbsolutePath().startsWith(directory);
        var jar = scratch.newFile("classes.jar");
        try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)));
                var files = Files.find(
                        directory,
                        Integer.MAX_VALUE,
                        (file, about) -> about.isRegularFile()
                                && (!onlyClasses || file.toString().endsWith(".class")))) {
            for (var file : files.toList()) {
                out.putNextEntry(new ZipEntry(directory.relativize(file).toString()));
                Files.copy(file, out);
            }
        }
        return jar;
    }

    /** Under {@code java Job.java} the classes are only in memory. They are found by what the callers refer to. */
    private void addSourceProgram() throws IOException {
        var callers = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.map(StackWalker.StackFrame::getDeclaringClass)
                        .filter(type -> type.getClassLoader() != null
                                && "jdk.compiler"
                                        .equals(type.getClassLoader()
                                                .getClass()
                                                .getModule()
                                                .getName()))
                        .toList());
        if (callers.isEmpty()) {
            return;
        }
        var loader = callers.getFirst().getClassLoader();
        var work = callers.stream()
                .map(type -> type.getName().replace('.', '/'))
                .distinct()
                .collect(toCollection(ArrayDeque::new));
        var seen = new HashSet<>(work);
        var jar = scratch.newFile("source.jar");
        try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            while (!work.isEmpty()) {
                var name = work.remove();
                if (isDefinedBy(loader, name)) {
                    byte[] bytes = requireNonNull(loader.getResourceAsStream(name + ".class"))
                            .readAllBytes();
                    out.putNextEntry(new ZipEntry(name + ".class"));
                    out.write(bytes);
                    for (var constant : ClassFile.of().parse(bytes).constantPool()) {
                        if (constant instanceof Utf8Entry text) {
                            CLASS_NAME
                                    .matcher(text)
                                    .results()
                                    .map(MatchResult::group)
                                    .filter(seen::add)
                                    .forEach(work::add);
                        }
                    }
                }
            }
        }
        add(jar);
    }

    private static boolean isDefinedBy(ClassLoader loader, String name) {
        try {
            return loader.equals(
                    Class.forName(name.replace('/', '.'), false, loader).getClassLoader());
        } catch (ClassNotFoundException | LinkageError _) {
            return false;
        }
    }
}
