package dev.bobbin.common.net;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * What the processes of one application share: a random key and, unless they are empty, a private key and a certificate
 * for TLS. It travels only in YARN credentials and on pipes.
 */
public record Secret(byte[] key, byte[] privateKey, byte[] certificate) {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final String ALGORITHM = "HmacSHA256";

    static final int PROOF_BYTES = 32;

    public static Secret generate(boolean encrypts) {
        return encrypts
                ? Certificates.newSecret(randomBytes(32))
                : new Secret(randomBytes(32), new byte[0], new byte[0]);
    }

    public boolean encrypts() {
        return certificate.length > 0;
    }

    static byte[] randomBytes(int count) {
        var bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    byte[] sign(byte[]... parts) {
        try {
            var mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            for (byte[] part : parts) {
                mac.update(part);
            }
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }

    @Override
    public String toString() {
        return "(secret)";
    }
}
