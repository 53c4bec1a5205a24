package dev.bobbin.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Python and R programs. */
@ExtendWith(SharedCluster.class)
class ScriptsIT {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @EnumSource(names = {"CLIENT", "CLUSTER"})
    void pythonHasItsArgumentsFilesLibrariesOutputAndExitCode(SharedCluster.Mode mode) throws Exception {
        Cli.needs("python3");
        var script = Samples.text(directory.resolve("my job.py"), """
      import os, sys, plain, zipped
      print(sys.argv[1:], plain.word, zipped.word, open(os.path.join(os.environ["BOBBIN_FILES"], "data")).read())
      print("to stderr", file=sys.stderr)
      sys.exit(5)
      """);
        var libraries = Samples.text(directory.resolve("lib/plain.py"), "word = 'plain'") + ","
                + Samples.zip(directory.resolve("more.zip"), "zipped.py", "word = 'zipped'", 0);

        var result = SharedCluster.cli()
                .run(
                        mode.submit(),
                        "--py-files",
                        libraries,
                        "--files",
                        Samples.text(directory.resolve("other/x"), "shipped") + "#data",
                        script,
                        "a b",
                        "$é");

        assertThat(result.stdout()).as(result.stderr()).isEqualTo("['a b', '$é'] plain zipped shipped\n");
        assertThat(result.stderr()).contains("to stderr");
        assertThat(result.exitCode()).isEqualTo(5);
        if (mode == SharedCluster.Mode.CLUSTER) {
            assertThat(SharedCluster.reportOf(result).getFinalApplicationStatus())
                    .isEqualTo(FinalApplicationStatus.FAILED);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CLIENT", "CLUSTER"})
    void theInterpreterMayComeFromAnArchive(SharedCluster.Mode mode) throws IOException {
        Cli.needs("python3");
        Samples.text(directory.resolve("env/bin/python"), "#!/bin/sh\necho shipped; exec python3 \"$@\"")
                .toFile()
                .setExecutable(true);
        var archive = Samples.tar(directory.resolve("env.tar.gz"), directory.resolve("env"));

        var result = SharedCluster.cli()
                .run(
                        mode.submit(),
                        "--archives",
                        archive + "#env",
                        "-c",
                        "spark.pyspark.python=./env/bin/python",
                        Samples.text(directory.resolve("job.py"), "print(1)"));

        assertThat(result.succeeded().stdout()).isEqualTo("shipped\n1\n");
    }

    @ParameterizedTest
    @EnumSource(names = {"CLIENT", "CLUSTER"})
    void rHasItsArgumentsOutputAndExitCode(SharedCluster.Mode mode) throws IOException {
        Cli.needs("Rscript");
        var script = Samples.text(directory.resolve("job.R"), "writeLines(commandArgs(TRUE))\nquit(status = 4)\n");

        var result = SharedCluster.cli().run(mode.submit(), script, "a b");

        assertThat(result.stdout()).as(result.stderr()).isEqualTo("a b\n");
        assertThat(result.exitCode()).isEqualTo(4);
    }

    @Test
    void aScriptThatNeedsSparkOrAnAbsentInterpreterIsToldSo() throws IOException {
        var cli = SharedCluster.cli();

        cli.run(
                        SharedCluster.Mode.CLUSTER.submit(),
                        Samples.text(directory.resolve("a.py"), "from pyspark.sql import SparkSession"))
                .refused("uses PySpark");
        cli.run("submit", Samples.text(directory.resolve("a.R"), "suppressMessages(library(SparkR))"))
                .refused("uses SparkR");
        cli.run(
                        "submit",
                        "-c",
                        "spark.pyspark.python=absent",
                        Samples.text(directory.resolve("b.py"), "# import pyspark"))
                .refused("Cannot run absent", "bobbin.pyspark.python");
    }
}
