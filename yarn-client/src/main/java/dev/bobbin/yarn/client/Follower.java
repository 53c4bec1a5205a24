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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Polls an application's report, and says why it waits if it does. */
public final class Follower {
    private static final Duration EXPLAIN_AFTER = Duration.ofSeconds(4);
    static final Set<YarnApplicationState> OVER =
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
                if (!application.isOpen()) {
                    throw new BobbinException("The client has let go of " + application.id() + ".", e);
                }
                sayOnce("The ResourceManager does not answer. Still trying; the application may well be running.");
            }
            pause();
        }
    }

    ApplicationReport awaitEnd() {
        return awaitReport(_ -> false);
    }

    public static boolean isBobbins(ApplicationReport report) {
        return report.getApplicationTags().stream().anyMatch(tag -> tag.startsWith(Staging.TAG + ":"));
    }

    public static boolean isOver(ApplicationReport report) {
        return OVER.contains(report.getYarnApplicationState());
    }

    public static Outcome outcomeOf(ApplicationReport report) {
        var diagnostics = requireNonNullElse(report.getDiagnostics(), "").strip();
        return switch (report.getFinalApplicationStatus()) {
            case SUCCEEDED -> Outcome.SUCCESS;
            case KILLED ->
                new Outcome(
                        Outcome.Kind.KILLED,
                        1,
                        diagnostics.replaceFirst("^Application \\S+ was killed", "It was killed"));
            case FAILED, UNDEFINED, ENDED -> Outcome.ofReason(ContainerExits.ofMaster(diagnostics));
        };
    }

    /** Such as "application_1_0001 FAILED. The program exited with status 3." */
    static String describe(ApplicationId application, Outcome outcome) {
        return (application + " " + outcome.kind() + ". " + outcome.reason()).strip();
    }

    /** Why an application has not been given its first container, if it has not. */
    public static Optional<String> reasonForWaiting(ApplicationReport report) {
        var said = requireNonNullElse(report.getDiagnostics(), "").replaceFirst("^\\[[^]]*]\\s*", "");
        if (report.getYarnApplicationState() != YarnApplicationState.ACCEPTED
                || said.contains("AM container is launched")
                || said.contains("Scheduler has assigned")) {
            return Optional.empty();
        }
        var queue = report.getQueue();
        if (said.contains("cluster resource is empty")) {
            return Optional.of(
                    "the cluster has no healthy node. Check the NodeManagers, and whether their disks are full.");
        }
        if (said.contains("AM resource limit exceeded")) {
            return Optional.of(
                    "%s as many applications as may run at once in the queue %s. Wait for one to end, use another --queue, or have maximum-am-resource-percent raised."
                            .formatted(said.contains("User's") ? "you have" : "there are", queue));
        }
        if (said.contains("waiting for resources to be assigned")) {
            var label = Pattern.compile("AM Partition = ([^<\\s;]+)").matcher(said);
            return Optional.of(
                    "the queue %s has no room for its first container%s. Wait, use another --queue, or lower --driver-memory."
                            .formatted(queue, label.find() ? " on nodes with the label " + label.group(1) : ""));
        }
        return Optional.of(
                said.isBlank()
                        ? "it gives no reason. Look at the queue " + queue + " on its web page."
                        : said.replaceFirst("(?s)\\s*(Details :|Last Node).*", ""));
    }

    private void explainWait(ApplicationReport report) {
        if (System.nanoTime() - start > EXPLAIN_AFTER.toNanos()) {
            reasonForWaiting(report).ifPresent(reason -> sayOnce(application.id() + " is waiting for YARN: " + reason));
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
