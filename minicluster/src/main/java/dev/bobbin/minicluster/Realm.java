package dev.bobbin.minicluster;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;

/** A KDC on loopback, with one principal for the daemons and one for whoever started the cluster. */
final class Realm {
    /** What clients and daemons must agree on. */
    private static final Map<String, String> PROTECTION = Map.of(
            "hadoop.security.authentication", "kerberos",
            "dfs.block.access.token.enable", "true",
            "dfs.data.transfer.protection", "authentication",
            "ignore.secure.ports.for.testing", "true");

    private final MiniKdc kdc;
    private final Path directory;
    private final String user = System.getProperty("user.name");

    private Realm(MiniKdc kdc, Path directory) {
        this.kdc = kdc;
        this.directory = directory;
    }

    static Realm start(Path directory) throws Exception {
        var properties = MiniKdc.createConf();
        properties.setProperty(MiniKdc.KDC_BIND_ADDRESS, "localhost");
        var realm = new Realm(
                new MiniKdc(properties, Files.createDirectories(directory).toFile()), directory);
        realm.kdc.start();
        realm.kdc.createPrincipal(realm.daemonKeytab().toFile(), realm.user + "/localhost", "HTTP/localhost");
        realm.kdc.createPrincipal(directory.resolve("user.keytab").toFile(), realm.user);
        realm.secureThisProcess();
        return realm;
    }

    Map<String, String> settings() {
        var daemon = user + "/localhost@" + kdc.getRealm();
        var keytab = daemonKeytab().toString();
        var settings = new HashMap<>(PROTECTION);
        for (var prefix : List.of("dfs.namenode.", "dfs.datanode.")) {
            settings.put(prefix + "kerberos.principal", daemon);
            settings.put(prefix + "keytab.file", keytab);
        }
        for (var prefix : List.of("yarn.resourcemanager.", "yarn.nodemanager.")) {
            settings.put(prefix + "principal", daemon);
            settings.put(prefix + "keytab", keytab);
        }
        settings.put("dfs.web.authentication.kerberos.principal", "HTTP/localhost@" + kdc.getRealm());
        settings.put("dfs.web.authentication.kerberos.keytab", keytab);
        return settings;
    }

    /** Adds what a client needs to log in. */
    void publishIn(Path configuration) throws IOException {
        Files.copy(kdc.getKrb5conf().toPath(), configuration.resolve("krb5.conf"));
        Files.copy(directory.resolve("user.keytab"), configuration.resolve("user.keytab"));
    }

    /** A NodeManager fetches files with a fresh Configuration, which knows only what is on the class path. */
    private void secureThisProcess() throws IOException {
        var core = new Configuration(false);
        PROTECTION.forEach(core::set);
        MiniCluster.write(core, directory.resolve("core-site.xml"));
        var loader = new URLClassLoader(new URL[] {directory.toUri().toURL()}, Realm.class.getClassLoader()) {
            @Override
            public URL getResource(String name) {
                var own = findResource(name);
                return own == null ? super.getResource(name) : own;
            }
        };
        Thread.currentThread().setContextClassLoader(loader);
        UserGroupInformation.setConfiguration(new Configuration());
    }

    private Path daemonKeytab() {
        return directory.resolve("daemons.keytab");
    }
}
