package dev.bobbin.yarn.client;

import dev.bobbin.BobbinException;
import dev.bobbin.engine.file.HadoopSetup;
import java.nio.file.Files;
import java.nio.file.Path;

/** The cluster's configuration on this machine. */
public final class SiteFiles {
    private SiteFiles() {}

    /** The directory that {@code bin/bobbin} has put on the class path. */
    public static Path directory() {
        var directory = HadoopSetup.siteDirectory()
                .orElseThrow(
                        () -> new BobbinException(
                                "YARN needs the cluster's configuration, but neither HADOOP_CONF_DIR nor YARN_CONF_DIR is set. "
                                        + "Set one to the directory with yarn-site.xml, or try `bobbin minicluster start DIR`."));
        if (!Files.exists(directory.resolve("yarn-site.xml"))) {
            throw new BobbinException("There is no yarn-site.xml in " + directory
                    + ". Set HADOOP_CONF_DIR to the directory with the cluster's configuration.");
        }
        return directory;
    }
}
