package dev.bobbin.yarn.inspect;

import dev.bobbin.BobbinException;
import dev.bobbin.engine.file.HadoopSetup;
import dev.bobbin.yarn.client.Follower;
import dev.bobbin.yarn.client.ResourceManager;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationsRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** Lists, describes and kills applications. */
public record Applications(ResourceManager resourceManager) {
    private static final int LATEST_ENDED = 20;

    public static ApplicationId idOf(String text) {
        if (!text.matches("application_\\d{1,18}_\\d{1,9}")) {
            throw new BobbinException("'" + text
                    + "' is not an application id, such as application_1798761600000_0001. `bobbin list` shows them.");
        }
        return ApplicationId.fromString(text);
    }

    /** Bobbin's, latest first: {@code all}, or else the user's live ones and the latest few that have ended. */
    public List<ApplicationSummary> list(boolean all) {
        var request = GetApplicationsRequest.newInstance();
        if (!all) {
            request.setUsers(Set.of(HadoopSetup.user()));
        }
        var shown = new ArrayList<ApplicationSummary>();
        int ended = 0;
        for (var report : resourceManager.call(yarn -> yarn.getApplications(request)).stream()
                .filter(Follower::isBobbins)
                .sorted(Comparator.comparing(ApplicationReport::getApplicationId)
                        .reversed())
                .toList()) {
            if (all || !Follower.isOver(report) || ++ended <= LATEST_ENDED) {
                shown.add(ApplicationSummary.of(report));
            }
        }
        return shown;
    }

    public ApplicationSummary status(ApplicationId id) {
        return ApplicationSummary.of(resourceManager.call(yarn -> yarn.getApplicationReport(id)));
    }

    /** Returns it as it is afterwards. One that had already ended stays as it was. */
    public ApplicationSummary kill(ApplicationId id) {
        var _ = status(id);
        return ApplicationSummary.of(resourceManager.call(yarn -> {
            yarn.killApplication(id, "Killed with `bobbin kill`.");
            return yarn.getApplicationReport(id);
        }));
    }
}
