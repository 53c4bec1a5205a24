package dev.bobbin.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.common.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Programs that reach YARN without {@code bobbin submit}. */
@ExtendWith(SharedCluster.class)
class PlainJavaIT {
    private static final String PROGRAM = """
    import dev.bobbin.*;
    import java.util.*;

    public class Job {
        public static void main(String[] args) {
            try (var bobbin = Bobbin.start(Map.of("bobbin.master", "yarn", "bobbin.executor.instances", "1"))) {
                bobbin.parallelize(List.of(1), 1).map(x -> new Host(System.getenv("NM_HOST"))).saveAsTextFile(args[0]);
                System.out.println(bobbin.textFile(args[0]).collect());
            }
        }
    }

    record Host(String name) {}
    """;

    @TempDir
    private Path directory;

    @Test
    void aSourceFileRunsWithTheClassPathOfAnInstallation() throws IOException {
        assertRuns(
                "from-source",
                "-cp",
                new Cli().run("classpath").stdout().strip(),
                Samples.text(directory.resolve("Job.java"), PROGRAM));
    }

    @Test
    void compiledClassesRunWithJarsThatLieAsInAnIde() throws IOException {
        var classPath = new ArrayList<>(List.of(directory.resolve("classes").toString()));
        for (var jar : new Cli().run("classpath").stdout().strip().split(":", -1)) {
            var folder = Files.createDirectories(directory.resolve("repository/" + classPath.size()));
            classPath.add(Files.copy(Path.of(jar), folder.resolve(Path.of(jar).getFileName()))
                    .toString());
        }
        var source = Samples.text(directory.resolve("Job.java"), PROGRAM);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-cp",
                                String.join(":", classPath),
                                "-d",
                                classPath.getFirst(),
                                source.toString()))
                .isZero();

        assertRuns("from-classes", "-cp", String.join(":", classPath), "Job");
    }

    private static void assertRuns(String output, Object... words) throws IOException {
        var result = SharedCluster.cli()
                .as(Installation.javaExecutable())
                .run(List.of(words), output)
                .succeeded();

        assertThat(result.stdout()).isEqualTo("[Host[name=localhost]]\n");
        assertThat(SharedCluster.hdfs().exists(new org.apache.hadoop.fs.Path(output)))
                .isTrue();
    }
}
