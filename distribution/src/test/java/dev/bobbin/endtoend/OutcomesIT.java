package dev.bobbin.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.programs.Ending;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The program's outcome, the client's exit code and YARN's final status agree. */
@ExtendWith(SharedCluster.class)
class OutcomesIT {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @CsvSource({
        "CLIENT,return,0,SUCCEEDED",
        "CLUSTER,return,0,SUCCEEDED",
        "UNMANAGED,return,0,SUCCEEDED",
        "CLIENT,0,0,SUCCEEDED",
        "CLUSTER,0,0,SUCCEEDED",
        "CLIENT,3,3,FAILED",
        "CLUSTER,3,3,FAILED",
        "UNMANAGED,3,3,FAILED",
        "CLIENT,256,0,SUCCEEDED",
        "CLIENT,143,143,FAILED",
        "CLUSTER,halt,7,FAILED"
    })
    void aProgramThatEndsByItself(SharedCluster.Mode mode, String ending, int exitCode, FinalApplicationStatus status)
            throws Exception {
        var result = start(mode, ending).result();

        assertEnded(result, exitCode, status);
        assertThat(result.stdout()).isEqualTo("count 3\n");
    }

    @ParameterizedTest
    @EnumSource
    void anExceptionIsShownAsJavaWouldShowIt(SharedCluster.Mode mode) throws Exception {
        var result = start(mode, "throw").result();

        assertEnded(result, 1, FinalApplicationStatus.FAILED);
        assertThat(result.stderr())
                .containsPattern(
                        "Exception in thread \"main\" java.io.IOException: the real cause\n\tat dev.bobbin.programs.Ending.main\\(.*\n(?!\t)");
        assertThat(SharedCluster.reportOf(result).getDiagnostics())
                .contains("IOException: the real cause", "Ending.main");
    }

    @ParameterizedTest
    @EnumSource(names = {"CLIENT", "CLUSTER"})
    void otherThreadsAndHooksRunToTheirEnd(SharedCluster.Mode mode) throws Exception {
        var result = start(mode, "linger").result();

        assertEnded(result, 4, FinalApplicationStatus.FAILED);
        assertThat(result.stdout().lines()).containsExactly("count 3", "after main", "hook");
    }

    @ParameterizedTest
    @EnumSource
    void aKillThroughYarnEndsTheClient(SharedCluster.Mode mode) throws Exception {
        var run = startWaiting(mode);
        SharedCluster.yarn().killApplication(SharedCluster.idIn(Files.readString(run.stderr())), "by the test");

        var result = run.result();
        assertEnded(result, 1, FinalApplicationStatus.KILLED);
        assertThat(result.stderr()).contains("KILLED", "by the test");
    }

    @ParameterizedTest
    @EnumSource
    void aSignalToTheClientKillsTheApplication(SharedCluster.Mode mode) throws Exception {
        var run = startWaiting(mode);
        run.process().destroy();

        assertEnded(run.result(), 143, FinalApplicationStatus.KILLED);
    }

    @Test
    void whenTheDriverVanishesItsExecutorsExitAndTheApplicationFails() throws Exception {
        var run = startWaiting(SharedCluster.Mode.CLIENT);
        run.process().destroyForcibly();

        var result = run.result();
        await().atMost(Cli.PATIENCE).untilAsserted(() -> assertEnded(result, 137, FinalApplicationStatus.FAILED));
        assertThat(SharedCluster.reportOf(result).getDiagnostics()).contains("vanished");
    }

    /** Here no master is left to stop them, and YARN would take a quarter of an hour to notice. */
    @Test
    void executorsExitByThemselvesWhenTheyLoseTheDriver() throws Exception {
        var run = startWaiting(SharedCluster.Mode.UNMANAGED);
        assertThat(SharedCluster.jvms("ExecutorMain")).isNotEmpty();
        run.process().destroyForcibly();

        await().atMost(Cli.PATIENCE)
                .until(() -> SharedCluster.jvms("ExecutorMain").isEmpty());
        SharedCluster.yarn().killApplication(SharedCluster.idIn(run.result().stderr()));
    }

    @ParameterizedTest
    @EnumSource(names = {"CLIENT", "CLUSTER"})
    void aLostMasterFailsTheApplicationAndTheProgramIsNotRunAgain(SharedCluster.Mode mode) throws Exception {
        var run = startWaiting(mode);
        SharedCluster.jvms("ApplicationMaster").forEach(ProcessHandle::destroyForcibly);

        var result = run.result();
        assertEnded(result, 1, FinalApplicationStatus.FAILED);
        assertThat(result.stderr()).contains("The ApplicationMaster was lost");
    }

    @Test
    void inClusterModeTheMasterCleansUpIfTheClientIsGone() throws Exception {
        var run = startWaiting(SharedCluster.Mode.CLUSTER);
        run.process().destroyForcibly();
        var result = run.result();
        SharedCluster.jvms("HostedProgram").forEach(ProcessHandle::destroy);

        await().atMost(Cli.PATIENCE)
                .untilAsserted(() -> assertThat(SharedCluster.reportOf(result).getDiagnostics())
                        .contains("status 143"));
    }

    private Cli.Run start(SharedCluster.Mode mode, String ending) {
        return SharedCluster.cli().start(mode.submit(), Cli.program(Ending.class), ending, directory.resolve("runs"));
    }

    /** Both streams arrive while the program is still running. */
    private Cli.Run startWaiting(SharedCluster.Mode mode) {
        var run = start(mode, "wait");
        run.awaitOutput(run.stdout(), "count 3");
        run.awaitOutput(run.stderr(), "waiting");
        return run;
    }

    private void assertEnded(Cli.Result result, int exitCode, FinalApplicationStatus status) throws Exception {
        assertThat(result.exitCode()).as(result.stderr()).isEqualTo(exitCode);
        assertThat(SharedCluster.reportOf(result).getFinalApplicationStatus()).isEqualTo(status);
        assertThat(directory.resolve("runs")).hasContent("ran");
    }
}
