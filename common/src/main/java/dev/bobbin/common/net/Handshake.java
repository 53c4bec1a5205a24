package dev.bobbin.common.net;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.List;

/**
 * Mutual proof of the secret, in messages of fixed size:
 *
 * <ol>
 *   <li>The caller sends its role and a nonce.
 *   <li>The listener sends a nonce.
 *   <li>The caller sends an HMAC of all that.
 *   <li>Only if it is right, the listener sends its own, which differs so that it cannot be a reflection.
 * </ol>
 */
final class Handshake {
    private static final int NONCE_BYTES = 16;
    private static final List<Role> ROLES = List.of(Role.values());
    private static final byte[] CALLER = {'C'};
    private static final byte[] LISTENER = {'L'};

    private Handshake() {}

    static void call(Socket socket, Secret secret, Role role) throws IOException {
        byte[] greeting = Secret.randomBytes(1 + NONCE_BYTES);
        greeting[0] = (byte) ROLES.indexOf(role);
        socket.getOutputStream().write(greeting);
        byte[] challenge = read(socket, NONCE_BYTES);
        socket.getOutputStream().write(secret.sign(CALLER, greeting, challenge));
        expect(socket, secret.sign(LISTENER, greeting, challenge));
    }

    static Role answer(Socket socket, Secret secret) throws IOException {
        byte[] greeting = read(socket, 1 + NONCE_BYTES);
        byte[] challenge = Secret.randomBytes(NONCE_BYTES);
        socket.getOutputStream().write(challenge);
        expect(socket, secret.sign(CALLER, greeting, challenge));
        socket.getOutputStream().write(secret.sign(LISTENER, greeting, challenge));
        return ROLES.get(greeting[0]);
    }

    private static void expect(Socket socket, byte[] proof) throws IOException {
        if (!MessageDigest.isEqual(proof, read(socket, Secret.PROOF_BYTES))) {
            throw new IOException("the peer does not know this application's secret");
        }
    }

    private static byte[] read(Socket socket, int count) throws IOException {
        byte[] bytes = socket.getInputStream().readNBytes(count);
        if (bytes.length < count) {
            throw new EOFException("the peer hung up during the handshake");
        }
        return bytes;
    }
}
