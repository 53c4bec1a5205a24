package dev.bobbin.common.settings;

import dev.bobbin.BobbinException;
import java.util.regex.Pattern;

/** The settings that ask for security. None of them is ever ignored. */
public final class Protections {
    private static final Pattern ENCRYPTED_TRAFFIC = Pattern.compile(
            "spark\\.(network\\.crypto\\.enabled|authenticate\\.enableSaslEncryption|network\\.sasl\\.serverAlwaysEncrypt|ssl\\.rpc\\.enabled)");
    private static final String ENCRYPTED_DISKS = "spark.io.encryption.enabled";

    private Protections() {}

    /** Throws if a setting asks for something that Bobbin does not do. */
    public static void require(Settings settings) {
        settings.asMap().forEach((key, value) -> {
            if (value.strip().equalsIgnoreCase("true")
                    && (key.equals(ENCRYPTED_DISKS)
                            || ENCRYPTED_TRAFFIC.matcher(key).matches())) {
                throw new BobbinException(
                        "%s asks for encrypted %s, which Bobbin does not offer. To run without, set it to false."
                                .formatted(key, key.equals(ENCRYPTED_DISKS) ? "scratch files" : "traffic"));
            }
        });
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
