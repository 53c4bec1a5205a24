package dev.bobbin.common.net;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/**
 * TLS 1.3 that trusts only the application's certificate. Unlike an {@link SSLSocket} it closes at once, without waiting
 * for a write that a frozen peer holds up. Messages carry their lengths, so none can be cut off unnoticed.
 */
final class TlsSocket extends Socket {
    /** A JVM has few applications, and making one of these takes as long as many handshakes. */
    private static final Map<Secret, SSLContext> CONTEXTS = Collections.synchronizedMap(new WeakHashMap<>());

    private final Socket plain;
    private final SSLSocket encrypted;

    private TlsSocket(Socket plain, SSLSocket encrypted) {
        this.plain = plain;
        this.encrypted = encrypted;
    }

    /** Returns the socket itself if the application does not encrypt. */
    static Socket over(Socket plain, Secret secret, boolean isCaller) throws IOException {
        if (!secret.encrypts()) {
            return plain;
        }
        var context = CONTEXTS.computeIfAbsent(secret, TlsSocket::contextFor);
        var encrypted = (SSLSocket) context.getSocketFactory().createSocket(plain, null, plain.getPort(), true);
        encrypted.setUseClientMode(isCaller);
        encrypted.setEnabledProtocols(new String[] {"TLSv1.3"});
        return new TlsSocket(plain, encrypted);
    }

    @Override
    public InputStream getInputStream() throws IOException {
        return encrypted.getInputStream();
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        return encrypted.getOutputStream();
    }

    @Override
    public void setSoTimeout(int millis) throws SocketException {
        plain.setSoTimeout(millis);
    }

    @Override
    public void close() throws IOException {
        plain.close();
    }

    private static SSLContext contextFor(Secret secret) {
        try {
            var certificate = CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(secret.certificate()));
            var key = KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(secret.privateKey()));
            // It is only ever in memory, and PKCS12 would spend its time on the password.
            var store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("bobbin", key, new char[0], new Certificate[] {certificate});
            var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, new char[0]);
            var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            var context = SSLContext.getInstance("TLSv1.3");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("Every JDK has TLS 1.3", e);
        }
    }
}
