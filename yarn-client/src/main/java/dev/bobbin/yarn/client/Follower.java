package dev.bobbin.yarn.client;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.yarn.master.Backoff;
import dev.bobbin.yarn.master.ContainerExits;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Polls an application's report, and says why it waits if it does. */
final class Follower {
    private static final Duration EXPLAIN_AFTER = Duration.ofSeconds(5);
    private static final Set<YarnApplicationState> OVER =
            EnumSet.of(YarnApplicationState.FINISHED, YarnApplicationState.FAILED, YarnApplicationState.KILLED);

    private final YarnApplication application;
    private final Backoff backoff = new Backoff();
    private final Semaphore wakeUps = new Semaphore(0);
    private final long start = System.nanoTime();
    private volatile Duration shortestPause;
    private String lastSaid = "";

    Follower(YarnApplication application, Duration shortestPause) {
        this.application = application;
        this.shortestPause = shortestPause;
    }

    /** From any thread: the end is probably near, so polling should be quick. */
    void hurry() {
        shortestPause = Duration.ofMillis(5);
        wakeUps.release();
    }

    /** Waits for a report that meets the condition, or for the end. */
    ApplicationReport awaitReport(Predicate<ApplicationReport> condition) {
        while (true) {
            try {
                var report = application.yarn().getApplicationReport(application.id());
                if (isOver(report) || condition.test(report)) {
                    return report;
                }
                explainWait(report);
            } catch (ApplicationNotFoundException e) {
                throw new BobbinException(
                        "The ResourceManager no longer knows " + application.id()
                                + ". It was probably restarted without recovery.",
                        e);
            } catch (IOException | YarnException e) {
                sayOnce("The ResourceManager does not answer. Still trying.");
            }
            pause();
        }
    }

    ApplicationReport awaitEnd() {
        return awaitReport(_ -> false);
    }

    static boolean isOver(ApplicationReport report) {
        return OVER.contains(report.getYarnApplicationState());
    }

    static Outcome outcomeOf(ApplicationReport report) {
        var diagnostics = requireNonNullElse(report.getDiagnostics(), "").strip();
        return switch (report.getFinalApplicationStatus()) {
            case SUCCEEDED -> Outcome.SUCCESS;
            case KILLED -> new Outcome(Outcome.Kind.KILLED, 1, diagnostics);
            case FAILED, UNDEFINED, ENDED -> Outcome.ofReason(ContainerExits.ofMaster(diagnostics));
        };
    }

    /** Such as "application_1_0001 FAILED. The program exited with status 3." */
    static String describe(ApplicationId application, Outcome outcome) {
        return (application + " " + outcome.kind() + ". " + outcome.reason()).strip();
    }

    private void explainWait(ApplicationReport report) {
        if (report.getYarnApplicationState() == YarnApplicationState.ACCEPTED
                && System.nanoTime() - start > EXPLAIN_AFTER.toNanos()) {
            var reason = report.getDiagnostics()
                    .replaceFirst("^\\[[^]]*]\\s*", "")
                    .replaceFirst("(?s)\\s*(Details :|Last Node).*", "");
            if (!reason.contains("AM container is launched")) {
                sayOnce(application.id() + " is waiting for YARN: " + reason);
            }
        }
    }

    private void sayOnce(String message) {
        if (!message.equals(lastSaid)) {
            lastSaid = message;
            Console.say(message);
        }
    }

    private void pause() {
        try {
            if (wakeUps.tryAcquire(backoff.nextPauseNanos(shortestPause), TimeUnit.NANOSECONDS)) {
                backoff.reset();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BobbinException("Interrupted while following " + application.id(), e);
        }
    }
}
