package dev.bobbin.driver.backend;

import dev.bobbin.BobbinException;
import dev.bobbin.common.net.Listener;
import dev.bobbin.common.net.Secret;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/** Opens the one port on which executors and the ApplicationMaster call the driver. */
final class DriverPort {
    private DriverPort() {}

    static Listener open(Settings settings, String usualHost, Secret secret) throws IOException {
        var host = settings.find(Keys.DRIVER_HOST).orElse(usualHost);
        var bound = settings.find(Keys.DRIVER_BIND_ADDRESS);
        int first = settings.get(Keys.DRIVER_PORT);
        int last = first == 0 ? 0 : Math.clamp((long) first + settings.get(Keys.PORT_RETRIES), first, 0xFFFF);
        for (int port = first; ; port++) {
            try {
                return bound.isPresent()
                        ? Listener.open(host, new InetSocketAddress(InetAddress.getByName(bound.get()), port), secret)
                        : Listener.open(host, port, secret);
            } catch (BindException | UnknownHostException e) {
                if (port == last) {
                    throw new BobbinException(
                            "The driver cannot listen on %s%s (%s). Set %s to an address of this machine, and %s to a free port."
                                    .formatted(
                                            bound.orElse(host),
                                            first == 0 ? "" : ":" + first,
                                            e.getMessage(),
                                            Keys.DRIVER_BIND_ADDRESS.key(),
                                            Keys.DRIVER_PORT.key()));
                }
            }
        }
    }
}
