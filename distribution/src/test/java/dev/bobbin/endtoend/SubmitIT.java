package dev.bobbin.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.programs.Ending;
import dev.bobbin.programs.Shipped;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code bobbin submit} does and says before it needs a cluster. */
class SubmitIT {
    private final Cli cli = new Cli();

    @TempDir
    private Path directory;

    @Test
    void sparkSubmitIsBobbinSubmitAndASitesDefaultsDoNotBreakIt() throws IOException {
        Samples.text(directory.resolve("conf/spark-defaults.conf"), """
      spark.master local-cluster[1,1,128]
      spark.driver.extraClassPath /usr/lib/hadoop-lzo/lib/*
      spark.driver.extraJavaOptions -XX:+UseConcMarkSweepGC -XX:+UseG1GC -XX:OnOutOfMemoryError='kill -9 %p'
      spark.executor.extraJavaOptions -verbose:gc -XX:+UseConcMarkSweepGC -XX:+UseG1GC
      spark.sql.warehouse.dir /warehouse
      spark.shuffle.service.enabled true
      """);

        var result = cli.with("SPARK_HOME", directory.toString())
                .as("spark-bin/spark-submit")
                .run("--verbose", "--name", "mine", Cli.program(Ending.class), 3, directory.resolve("runs"));

        assertThat(result.exitCode()).as(result.stderr()).isEqualTo(3);
        assertThat(result.stdout()).isEqualTo("count 3\n");
        assertThat(result.stderr())
                .containsOnlyOnce(
                        "Left out of spark-defaults.conf: the cluster's own libraries in spark.driver.extraClassPath, -XX:+UseConcMarkSweepGC, -verbose:gc.")
                .containsOnlyOnce("Not used by Bobbin: spark.shuffle.service.enabled, spark.sql.warehouse.dir.")
                .contains(
                        "bobbin.app.name=mine  (--name)",
                        "bobbin.master=local-cluster[1,1,128]  (" + directory + "/conf/spark-defaults.conf:1)");
    }

    @Test
    void aDryRunPrintsThePlanAndContactsNothing() throws IOException {
        try (var trap = listener()) {
            var address = "127.0.0.1:" + trap.getLocalPort();

            var result = withResourceManagerAt(trap)
                    .run(
                            "submit",
                            "--dry-run",
                            "--master",
                            "yarn-cluster",
                            "--files",
                            "hdfs://" + address + "/a#b,http://" + address + "/c",
                            "--packages",
                            "g:a:1",
                            "--repositories",
                            "http://" + address,
                            Cli.PROGRAMS,
                            "two words")
                    .succeeded();

            assertThat(result.stdout())
                    .contains(
                            "Program: dev.bobbin.programs.Survey",
                            "two words",
                            "Ships: file b, from hdfs://",
                            "Ships: jar g:a:1",
                            "bobbin.submit.deployMode=cluster");
            trap.setSoTimeout(1);
            assertThatThrownBy(trap::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void noFlagIsSilentlyIgnored() {
        var result = cli.run(
                        "submit",
                        "--queue",
                        "q",
                        "--driver-cores",
                        2,
                        "--supervise",
                        "--total-executor-cores",
                        4,
                        Cli.PROGRAMS,
                        1)
                .succeeded();

        assertThat(result.stderr())
                .isEqualTo(
                        "bobbin: No effect on this program with master local[*] in client mode: --queue, --driver-cores, --total-executor-cores, --supervise.\n");
        assertThat(cli.run("submit", "--jars", "a.jar", "--jars", Cli.PROGRAMS, Cli.PROGRAMS, 1)
                        .stderr())
                .contains("Only the last --jars counts");
    }

    @Test
    void whatCannotBeHonouredIsRefused() {
        cli.run("submit", "--remote", "sc://host", Cli.PROGRAMS).refused("Spark Connect");
        cli.run("submit", "--detach", Cli.PROGRAMS).refused("--detach needs");
        cli.run("submit", "-c", "spark.io.encryption.enabled=true", Cli.PROGRAMS)
                .refused("does not offer");
        cli.run("submit", "--principal", "a", Cli.PROGRAMS).refused("Give both");
        cli.run("submit", "--driver-java-options", "-XX:+UseConcMarkSweepGC", Cli.PROGRAMS)
                .refused("Unrecognized VM option 'UseConcMarkSweepGC'", "bobbin.driver.extraJavaOptions");
        cli.run("submit", "-c", "spark.executor.extraJavaOptions=-Xmx2g", Cli.PROGRAMS)
                .refused("-Xmx2g", "memory");
        cli.run("submit", "--kill", "a", "--status", "a").refused("not both");
        assertThat(cli.run("submit").exitCode()).isEqualTo(255);
    }

    @Test
    void theDriversClassPathAndLibraryPathApply() throws IOException {
        Samples.text(directory.resolve("classes/site.txt"), "found");
        var source = Samples.text(directory.resolve("Main.java"), """
      void main() {
          IO.println(getClass().getResource("/site.txt") != null);
          IO.println(System.getenv("LD_LIBRARY_PATH").startsWith("/opt/native"));
      }
      """);

        assertThat(cli.run(
                                "submit",
                                "--driver-class-path",
                                directory.resolve("classes"),
                                "--driver-library-path",
                                "/opt/native",
                                source)
                        .succeeded()
                        .stdout())
                .isEqualTo("true\ntrue\n");
    }

    @Test
    void packagesComeWithTheirDependenciesFromTheUsersRepository() throws IOException {
        var repository = directory.resolve("repository");
        publish(repository, "top", "below", "unwanted");
        publish(repository, "below");
        try (var server = WebServer.of(repository)) {
            var settings = Samples.text(
                    directory.resolve("settings.xml"), """
        <settings>
          <localRepository>%s</localRepository>
          <mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>%s</url></mirror></mirrors>
        </settings>""".formatted(directory.resolve("local"), server.address()));
            var submit = List.of(
                    "submit",
                    "--master",
                    "local-cluster[1,1,128]",
                    "-c",
                    "spark.jars.mavenSettings=" + settings,
                    "--exclude-packages",
                    "test:unwanted",
                    "--packages");

            assertThat(cli.run(submit, "test:top:1", Cli.program(Shipped.class), "resource/top", "resource/below")
                            .succeeded())
                    .isEqualTo(new Cli.Result(0, "[top, below]\n[top, below]\n", ""));
            cli.run(submit, "test:absent:1", Cli.PROGRAMS).refused("Cannot resolve --packages", "test:absent");
        }
    }

    @Test
    void aResourceManagerThatDoesNotAnswerIsNamed() throws IOException {
        try (var silent = listener()) {
            withResourceManagerAt(silent)
                    .run("submit", "--master", "yarn-cluster", Cli.PROGRAMS)
                    .refused("127.0.0.1:" + silent.getLocalPort() + " does not answer");
        }
        cli.run("submit", "--master", "yarn", Cli.PROGRAMS, 1).refused("does not answer", "Check that it is running");

        var checkup = cli.run("doctor");
        assertThat(checkup.exitCode()).isOne();
        assertThat(checkup.stdout().lines()).hasSize(3).last().asString().startsWith("FAILED  ResourceManager");
    }

    @Test
    void helpFitsAScreenAndHasExamples() {
        for (var command : List.of(List.of("--help"), List.of("submit", "--help"))) {
            var help = cli.run(command).succeeded().stdout();

            assertThat(help).contains("Examples:");
            assertThat(help.lines()).hasSizeLessThanOrEqualTo(24).allMatch(line -> line.length() <= 100);
        }
        assertThat(cli.run("submit", "--help-all").succeeded().stdout()).contains("--proxy-user");
    }

    @Test
    void bashCompletesCommandsAndOptions() throws IOException {
        var script = Samples.text(
                directory.resolve("complete.sh"),
                cli.run("completion").succeeded().stdout() + """

      compopt() { :; }
      try() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; _complete_bobbin; echo "${COMPREPLY[*]}"; }
      try bobbin doc
      try bobbin submit --num
      """);

        assertThat(new ProcessBuilder("bash", script.toString())
                        .start()
                        .inputReader(UTF_8)
                        .lines()
                        .map(String::strip))
                .containsExactly("doctor", "--num-executors");
    }

    private Cli withResourceManagerAt(ServerSocket socket) throws IOException {
        Samples.text(directory.resolve("hadoop/yarn-site.xml"), """
      <configuration><property><name>yarn.resourcemanager.address</name><value>127.0.0.1:%d</value></property></configuration>
      """.formatted(socket.getLocalPort()));
        // With no default file system, it would stage in the real home directory.
        Samples.text(
                directory.resolve("hadoop/bobbin-defaults.conf"),
                "bobbin.yarn.stagingDir=" + directory.resolve("staging") + "\nbobbin.yarn.javaHome=/java");
        return cli.with("HADOOP_CONF_DIR", directory.resolve("hadoop").toString())
                .with("BOBBIN_CONF_DIR", directory.resolve("hadoop").toString());
    }

    private static ServerSocket listener() throws IOException {
        return new ServerSocket(0, 10, InetAddress.ofLiteral("127.0.0.1"));
    }

    private static void publish(Path repository, String name, String... dependencies) throws IOException {
        var coordinates = "<groupId>test</groupId><artifactId>%s</artifactId><version>1</version>";
        var stem = "test/" + name + "/1/" + name + "-1";
        Samples.zip(repository.resolve(stem + ".jar"), name, name, 0);
        Samples.text(
                repository.resolve(stem + ".pom"),
                Stream.of(dependencies)
                        .map(dependency -> "<dependency>" + coordinates.formatted(dependency) + "</dependency>")
                        .collect(joining(
                                "",
                                "<project><modelVersion>4.0.0</modelVersion>" + coordinates.formatted(name)
                                        + "<dependencies>",
                                "</dependencies></project>")));
    }
}
