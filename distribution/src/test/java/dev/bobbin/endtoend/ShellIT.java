package dev.bobbin.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedCluster.class)
class ShellIT {
    private static final String ON_YARN = "shell --master yarn --num-executors 1";
    private static final String CTRL_C = "\u0003";
    private static final String CTRL_D = "\u0004";

    @TempDir
    private Path directory;

    @Test
    void aSessionOnYarnIsEditedInterruptedAndEnded() throws Exception {
        try (var terminal = new PseudoTerminal(SharedCluster.cli(), ON_YARN)) {
            terminal.type("int k = 3").expect("k ==> 3");
            terminal.type("bobbin.parallelize(List.of(1, 2)).map(x -> x * k).collect()")
                    .expect("==> [3, 6]");
            terminal.type("k = 5").expect("k ==> 5");
            terminal.expect("bobbin> ").press("\u0010\u0010\r").expect("==> [5, 10]");
            terminal.type("int twice(int x) {")
                    .expect("...> ")
                    .press("return 2 * x; }\r")
                    .expect("defined twice(int)");
            terminal.expect("bobbin> ").press("bobbin.defaultMinP\t\r").expect("==> 2");
            terminal.expect("bobbin> ")
                    .press(
                            "\u001b[200~var n = bobbin.parallelize(List.of(4))\r\t.map(x -> twice(x))\r\t.first()\rn + 1\u001b[201~\r")
                    .expect("==> 9");

            terminal.type(
                            "bobbin.parallelize(List.of(7), 1).foreach(x -> { IO.println(\"task \" + x); while (x > 0) {} })")
                    .expect("task 7")
                    .press(CTRL_C)
                    .expect("was cancelled");
            terminal.type("{ IO.println(6 * 7); while (true) {} }")
                    .expect("42")
                    .press(CTRL_C)
                    .expect("Interrupted");
            terminal.type("bobbin.executorService().submit(() -> k).join()").expect("==> 5");
            terminal.type("bobbin.parallelize(List.of(8), 1).foreach(x -> IO.print(x * x))")
                    .expect("64\r\n");
            terminal.type("/jobs").expect("CANCELLED").type("/executors").expect("1  localhost  1 core");
            terminal.expect("bobbin> ").press(CTRL_D);

            assertThat(terminal.exitCode()).isZero();
            assertThat(terminal.screen()).doesNotContain("Exception");
            assertThat(statusOf(terminal)).isEqualTo(FinalApplicationStatus.SUCCEEDED);
        }
    }

    @Test
    void anIdleSessionGivesItsExecutorsBackAndAKilledOneSaysSo() throws Exception {
        try (var terminal = new PseudoTerminal(
                SharedCluster.cli(), ON_YARN + " -c spark.dynamicAllocation.executorIdleTimeout=1s")) {
            terminal.type("bobbin.parallelize(List.of(1, 2)).count()").expect("==> 2");
            await().atMost(Cli.PATIENCE)
                    .until(() -> SharedCluster.jvms("ExecutorMain").isEmpty());
            terminal.type("bobbin.parallelize(List.of(1, 2, 3)).count()")
                    .expect("==> 3")
                    .expect("bobbin> ");

            SharedCluster.yarn().killApplication(SharedCluster.idIn(terminal.screen()), "by the test");

            terminal.expect("by the test")
                    .type("bobbin.parallelize(List.of(1)).count()")
                    .expect("KILLED")
                    .type("40 + 2")
                    .expect("==> 42")
                    .expect("bobbin> ")
                    .press(CTRL_D);
            assertThat(terminal.exitCode()).isOne();
        }
    }

    /** The extension checks that the containers have gone. */
    @Test
    void aDeadTerminalEndsTheApplication() throws Exception {
        var terminal = new PseudoTerminal(SharedCluster.cli(), ON_YARN);
        terminal.type("bobbin.parallelize(List.of(1, 2)).count()").expect("==> 2");

        terminal.close();

        await().atMost(Cli.PATIENCE).until(() -> statusOf(terminal) != FinalApplicationStatus.UNDEFINED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local[2]", "local-cluster[2,1,256]"})
    void theSessionsCodeAndVariablesReachTheExecutors(String master) throws IOException {
        var jar = Path.of("target/old-libraries/guava.jar");
        var opened = Samples.text(directory.resolve("more.jsh"), "\uFEFFint opened = 8\r\n");

        var result = script(master, """
      var numbers = bobbin.parallelize(List.of(1, 2, 3), 3)
      var unsendable = new Thread()
      int k = 2
      int scale(int x) { return x * k; }
      dev.bobbin.function.Mapper<Integer, Integer> held = x -> scale(x) + k
      numbers.map(held).collect()
      int k = 10
      int scale(int x) { return -x * k; }
      import java.sql.*
      numbers.map(held).collect()

      record Parity(boolean odd) {
          int weight() { return k; }
          String show() { return "" + unsendable; }
          public String toString() { return "odd=" + odd; }
      }
      var kept = new Parity(true)
      int k = 100
      enum Size { SMALL, LARGE }
      class Box { final Size size; Box(Size size) { this.size = size; } public String toString() { return size + "/" + k; } }
      numbers.mapToPair(x -> Pair.of(new Parity(x % 2 == 1), kept.weight()))
          // A comment within a chain.
          .reduceByKey(Integer::sum)
          .lookup(kept)
      bobbin.parallelize(List.of(new Box(Size.LARGE))).map(Object::toString).collect()
      numbers.map(x -> new Box(Size.SMALL)).take(1)

      var sums = numbers.mapToPair(x -> Pair.of(x % 2, x * k)).reduceByKey(Integer::sum).values().distinct()
                sums.top(2)
                k = 1
                sums.top(2)
                bobbin.parallelize(List.of("a", "bb")).max(Comparator.comparing(String::length))
                numbers.map(x -> IntStream.range(0, 100).parallel().map(y -> k).sum()).first()
                var names = new ArrayList<>(List.of("a"));
      names.add("b");
      numbers.map(x -> { names.add("c"); return names.size(); }).collect()
      numbers.map(x -> x + 1).collect().forEach(x -> unsendable.setName("" + x))
      numbers.filter(x -> x == 1).foreach(x -> IO.println("from a task"))
      /jar JAR
      /open OPENED
      numbers.map(x -> com.google.common.primitives.Ints.max(x, opened)).first()
                new org.apache.hadoop.fs.Path("a/b").depth()
      IntStream.range(0, 100_000).toArray()
      """.replace("JAR", jar.toString()).replace("OPENED", opened.toString()))
                .succeeded();

        var lines = result.stdout().replaceAll("\\$\\d+ ==> ", "").lines().toList();
        assertThat(lines.subList(0, lines.size() - 1))
                .containsExactly(
                        "[4, 6, 8]",
                        "[0, -10, -20]",
                        "[200]",
                        "[LARGE/100]",
                        "[SMALL/100]",
                        "[400, 200]",
                        "[4, 2]",
                        "\"bb\"",
                        "100",
                        "true",
                        "[3, 3, 3]",
                        "from a task",
                        "8",
                        "2");
        assertThat(lines.getLast()).startsWith("[0, 1, 2").endsWith(" more]").hasSizeLessThan(1000);
        assertThat(result.stderr()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "var t = new Thread(); int f() { return t.getPriority(); } numbers.map(x -> f()).count()|session variable t. java.lang.Thread is not Serializable",
                "int total = 0; numbers.foreach(x -> total += x)|cannot assign the session variable total",
                "numbers.map(x -> x / 0).count()|ArithmeticException: / by zero",
                "record P(int x) {} P p = new P(1); record P(long x) {} p.x()|P has changed, so these are now null: p",
                "int x = \"text\"|incompatible types",
                "Lst<String> all = null|class Lst",
                "/jar pom.xml|is not a jar",
                "record A() { int w() { return 1; } } Rdd<Integer> ws = numbers.map(x -> new A().w()); record A() { int w() { return 2; } } ws.count()|A has changed since",
                "int k = 1; var scaled = numbers.map(x -> x * k); long k = 2; scaled.count()|scaled is gone",
                "int k = 1; var some = numbers.filter(x -> x > k); long k = 2; some.count()|k has changed its type",
                "/job|The nearest is /jobs",
                "void f() {|the input ends in the middle"
            })
    void aScriptStopsAtItsFirstError(String line, String reason) throws IOException {
        var result =
                script("local", "var numbers = bobbin.parallelize(List.of(1))\n" + line + "\nIO.println(\"later\");\n");

        assertThat(result.stderr()).contains(reason).doesNotContain("JShell");
        assertThat(result.stdout()).isEmpty();
        assertThat(result.exitCode()).isOne();
    }

    @Test
    void aFloodOfOutputIsCutShort() throws IOException {
        var result = script(
                        "local-cluster[1,1,128]",
                        "bobbin.parallelize(List.of(1), 1).foreach(x -> { for (int i = 0; i < 200_000; i++) IO.println(i); })")
                .succeeded();

        assertThat(result.stdout().lines()).startsWith("0", "1").hasSizeLessThan(50_000);
        assertThat(result.stderr()).contains("some of it is left out");
    }

    private static Cli.Result script(String master, String text) throws IOException {
        return new Cli().start("shell", "--master", master).fed(text).result();
    }

    private static FinalApplicationStatus statusOf(PseudoTerminal terminal) throws Exception {
        return SharedCluster.yarn()
                .getApplicationReport(SharedCluster.idIn(terminal.screen()))
                .getFinalApplicationStatus();
    }
}
