package dev.bobbin.yarn.client;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Threads;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyEvents;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.executor.ExecutorLaunch;
import dev.bobbin.yarn.master.ContainerImage;
import dev.bobbin.yarn.master.ExecutorIndex;
import dev.bobbin.yarn.master.Negotiator;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** The negotiator on a thread of the client, which saves the start of a container. */
record UnmanagedMaster(Negotiator negotiator, ExecutorSupply supply) implements ClientModeApplication.MasterHandle {
    static UnmanagedMaster start(
            YarnApplication application,
            ContainerImage image,
            ExecutorLaunch launch,
            SupplyEvents driver,
            Runnable whenStopped)
            throws IOException, YarnException {
        var user = withMasterToken(application);
        var negotiator = new Negotiator(image, application.settings(), 1, ExecutorIndex.onClient(application.id()));
        var master = new UnmanagedMaster(negotiator, negotiator.openPool(launch, driver));
        Threads.start("negotiator", () -> {
            try {
                user.doAs((PrivilegedExceptionAction<Boolean>) () -> {
                    negotiator.run(application.configuration(), launch.driver().host(), -1);
                    return true;
                });
            } catch (IOException | InterruptedException | RuntimeException e) {
                // If YARN has not ended the application itself, nothing else would.
                application.kill("The negotiation with YARN failed: " + requireNonNullElse(e.getCause(), e));
            }
            whenStopped.run();
        });
        return master;
    }

    @Override
    public boolean hasStarted() {
        return true;
    }

    @Override
    public void finish(Outcome outcome) {
        negotiator.finish(outcome);
    }

    /** A user of its own, since the tokens of two applications would displace each other. */
    private static UserGroupInformation withMasterToken(YarnApplication application) throws IOException, YarnException {
        var report = new Follower(application, Duration.ofMillis(5))
                .awaitReport(launched -> launched.getAMRMToken() != null);
        var token = application.yarn().getAMRMToken(application.id());
        if (token == null) {
            throw new BobbinException(Follower.describe(application.id(), Follower.outcomeOf(report)));
        }
        var user = UserGroupInformation.createRemoteUser(
                UserGroupInformation.getCurrentUser().getUserName());
        user.addToken(token);
        return user;
    }
}
