package dev.bobbin.yarn.inspect;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.yarn.client.Follower;
import java.time.Instant;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.jspecify.annotations.Nullable;

/**
 * What YARN knows of an application.
 *
 * @param state YARN's own until it is over, and then SUCCEEDED, FAILED or KILLED
 * @param reason why it failed or is waiting, or empty
 */
public record ApplicationSummary(
        String id,
        String name,
        String user,
        String queue,
        String state,
        String started,
        @Nullable String finished,
        int containers,
        String trackingUrl,
        String reason) {
    static ApplicationSummary of(ApplicationReport report) {
        boolean over = Follower.isOver(report);
        var outcome = over ? Follower.outcomeOf(report) : null;
        var usage = report.getApplicationResourceUsageReport();
        return new ApplicationSummary(
                report.getApplicationId().toString(),
                report.getName(),
                report.getUser(),
                report.getQueue(),
                outcome != null
                        ? outcome.kind().name()
                        : report.getYarnApplicationState().name(),
                timeOf(report.getStartTime()),
                over ? timeOf(report.getFinishTime()) : null,
                usage == null ? 0 : Math.max(0, usage.getNumUsedContainers()),
                requireNonNullElse(report.getTrackingUrl(), ""),
                outcome != null
                        ? outcome.reason().strip()
                        : Follower.reasonForWaiting(report).orElse(""));
    }

    private static String timeOf(long millis) {
        return Instant.ofEpochSecond(millis / 1000).toString();
    }
}
