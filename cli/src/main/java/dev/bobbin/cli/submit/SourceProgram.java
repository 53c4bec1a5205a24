package dev.bobbin.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import dev.bobbin.BobbinException;
import dev.bobbin.common.Installation;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Compiles a {@code .java} file into a jar, with the source files beside it that it uses, as {@code java} would. */
public final class SourceProgram {
    private final JavaCompiler compiler;
    private final Path source;
    private final SortedMap<String, ByteArrayOutputStream> classes = new TreeMap<>();
    private final StringWriter messages = new StringWriter();

    private SourceProgram(JavaCompiler compiler, Path source) {
        this.compiler = compiler;
        this.source = source;
    }

    /** Returns a jar that is deleted when the JVM exits. */
    public static Path compile(Path source, List<Path> jars) throws IOException {
        var compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new BobbinException(
                    "Running a .java file needs a JDK, but " + System.getProperty("java.home") + " has no compiler.");
        }
        var installation = Installation.require("Running a .java file");
        // Opening Hadoop's jars doubles the time, and few programs refer to them.
        var program = new SourceProgram(compiler, source);
        var mainClass = program.compileAgainst(jars, List.of(installation.apiJar()));
        if (mainClass.isEmpty()) {
            program = new SourceProgram(compiler, source);
            mainClass = program.compileAgainst(jars, installation.jars());
        }
        var errors = program.messages.toString().stripTrailing();
        return program.toJar(mainClass.orElseThrow(
                () -> new BobbinException(source.getFileName() + " does not compile:\n" + errors)));
    }

    /** Returns the name of the first class in the file, unless there are errors. */
    private Optional<String> compileAgainst(List<Path> jars, List<Path> bobbins) throws IOException {
        try (var files = compiler.getStandardFileManager(null, null, UTF_8)) {
            // Without a byte order mark, which some editors add and javac refuses.
            var text = readSource().replaceFirst("^\uFEFF", "");
            var unit = new SimpleJavaFileObject(source.toUri(), JavaFileObject.Kind.SOURCE) {
                @Override
                public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                    return text;
                }

                @Override
                public boolean isNameCompatible(String simpleName, Kind kind) {
                    return true;
                }
            };
            var tree = task(files, unit, new StringWriter()).parse().iterator().next();
            files.setLocationFromPaths(
                    StandardLocation.CLASS_PATH,
                    Stream.concat(jars.stream(), bobbins.stream()).toList());
            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(sourceRoot(tree)));
            return task(inMemory(files), unit, messages).call() ? Optional.of(firstClassIn(tree)) : Optional.empty();
        }
    }

    private String readSource() throws IOException {
        try {
            return Files.readString(source);
        } catch (CharacterCodingException e) {
            throw new BobbinException(source + " is not UTF-8. Save it in that encoding.", e);
        }
    }

    private JavacTask task(JavaFileManager files, JavaFileObject unit, Writer out) {
        return (JavacTask) compiler.getTask(
                out, files, null, List.of("-proc:none", "-g", "-nowarn", "-Xprefer:source"), null, List.of(unit));
    }

    private Path sourceRoot(CompilationUnitTree tree) {
        var directory = requireNonNull(source.getParent());
        var packagePath = Path.of(packagePrefix(tree).replace('.', '/'));
        return tree.getPackageName() != null && directory.endsWith(packagePath)
                ? directory.resolve("../".repeat(packagePath.getNameCount())).normalize()
                : directory;
    }

    private String firstClassIn(CompilationUnitTree tree) {
        return tree.getTypeDecls().stream()
                .filter(ClassTree.class::isInstance)
                .map(type -> packagePrefix(tree) + ((ClassTree) type).getSimpleName())
                .findFirst()
                .orElseThrow(() -> new BobbinException(source + " declares no class and no main method."));
    }

    private static String packagePrefix(CompilationUnitTree tree) {
        return tree.getPackageName() == null ? "" : tree.getPackageName() + ".";
    }

    private JavaFileManager inMemory(JavaFileManager files) {
        return new ForwardingJavaFileManager<>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, @Nullable FileObject sibling) {
                return new SimpleJavaFileObject(source.toUri(), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return classes.computeIfAbsent(
                                name.replace('.', '/') + ".class", _ -> new ByteArrayOutputStream());
                    }
                };
            }
        };
    }

    private Path toJar(String mainClass) throws IOException {
        var manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, mainClass);
        var jar = Files.createTempFile("bobbin-program-", ".jar");
        // This happens after the shutdown hooks, which may still load classes.
        jar.toFile().deleteOnExit();
        try (var out = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)), manifest)) {
            for (var compiled : classes.entrySet()) {
                out.putNextEntry(new JarEntry(compiled.getKey()));
                compiled.getValue().writeTo(out);
            }
        }
        return jar;
    }
}
