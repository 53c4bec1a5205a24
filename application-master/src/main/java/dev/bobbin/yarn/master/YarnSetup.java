package dev.bobbin.yarn.master;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.common.settings.Settings;
import dev.bobbin.engine.file.HadoopSetup;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Hadoop's configuration for talking to YARN. */
public final class YarnSetup {
    private YarnSetup() {}

    public static Configuration configuration(Settings settings) {
        // Loading this class adds YARN's files to the defaults, which would make an earlier configuration start over.
        new YarnConfiguration(new Configuration(false));
        var configuration = HadoopSetup.configuration(settings, YarnSetup.class.getClassLoader());
        configuration.setBoolean(YarnConfiguration.TIMELINE_SERVICE_ENABLED, false);
        HadoopSetup.setDefault(configuration, YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, "1000");
        if (!UserGroupInformation.isInitialized()) {
            UserGroupInformation.setConfiguration(configuration);
        }
        return configuration;
    }

    /** The first line of what the server said, without the names of the exceptions that carried it. */
    public static String reasonOf(Throwable failure) {
        var message = requireNonNullElse(failure.getMessage(), failure.toString());
        return message.lines().findFirst().orElse("").replaceAll("([a-z]\\w*\\.)+\\w*Exception: ", "");
    }
}
