package dev.bobbin.spi;

import dev.bobbin.Bobbin;
import java.util.Map;

/** The service behind {@link Bobbin#start}. */
public interface DriverProvider {
    /** Starts a driver with the settings that the program gave. */
    Bobbin start(Map<String, String> settings);
}
