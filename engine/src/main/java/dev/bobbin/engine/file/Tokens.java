package dev.bobbin.engine.file;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;

/** Hadoop's delegation tokens, on their way from the process with the keytab to the others. */
public final class Tokens {
    private Tokens() {}

    public static byte[] pack(Credentials tokens) throws IOException {
        var out = new ByteArrayOutputStream();
        tokens.writeTokenStorageToStream(new DataOutputStream(out));
        return out.toByteArray();
    }

    /** Replaces those of the login user, which is who every thread is. */
    public static void adopt(byte[] packed) {
        try {
            var tokens = new Credentials();
            tokens.readTokenStorageStream(new DataInputStream(new ByteArrayInputStream(packed)));
            UserGroupInformation.getLoginUser().addCredentials(tokens);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
