package dev.bobbin.common.settings;

import java.util.Locale;

/** Where the driver runs. */
public enum DeployMode {
    CLIENT,
    CLUSTER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
