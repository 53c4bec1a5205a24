package dev.bobbin.common.settings;

import dev.bobbin.BobbinException;
import java.util.Set;

/** The settings that ask for security. None of them is ever ignored. */
public final class Protections {
    /** Spark's other ways to ask for it. */
    private static final Set<String> ENCRYPTED_TRAFFIC = Set.of(
            "spark.authenticate.enableSaslEncryption",
            "spark.network.sasl.serverAlwaysEncrypt",
            "spark.ssl.rpc.enabled");

    private static final String ENCRYPTED_DISKS = "spark.io.encryption.enabled";

    private Protections() {}

    /** Throws if a setting asks for something that Bobbin does not do. */
    public static void require(Settings settings) {
        settings.asMap().forEach((key, value) -> {
            if (value.strip().equalsIgnoreCase("true") && key.equals(ENCRYPTED_DISKS)) {
                throw new BobbinException(
                        key
                                + " asks for encrypted scratch files, which Bobbin does not offer. To run without, set it to false.");
            }
        });
    }

    public static boolean asksForTls(Settings settings) {
        return settings.get(Keys.ENCRYPT)
                || ENCRYPTED_TRAFFIC.stream()
                        .anyMatch(key -> settings.text(key).orElse("").strip().equalsIgnoreCase("true"));
    }

    public static boolean honours(String key) {
        return ENCRYPTED_TRAFFIC.contains(key);
    }

    /** The value as it may be shown. */
    public static String redacted(String key, String value, Settings settings) {
        var secret = settings.get(Keys.REDACTION);
        return !key.equals(Keys.REDACTION.key())
                        && (secret.matcher(key).find() || secret.matcher(value).find())
                ? "(redacted)"
                : value.replaceAll("(?<=://)[^/@\\s]+@", "(redacted)@");
    }
}
