package dev.bobbin.yarn.master;

import dev.bobbin.common.Console;
import dev.bobbin.common.Threads;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.engine.file.Tokens;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;

/** In a driver with a keytab: gets new tokens before the last expire, so that the application can outlive any of them. */
public final class TokenRefresher {
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(30);
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofHours(12);

    private final Settings settings;
    private final Consumer<byte[]> receivers;

    private TokenRefresher(Settings settings, Consumer<byte[]> receivers) {
        this.settings = settings;
        this.receivers = receivers;
    }

    /** It runs until the returned thread is interrupted. */
    public static Thread start(Callable<UserGroupInformation> login, Settings settings, Consumer<byte[]> receivers) {
        return Threads.start("tokens", () -> new TokenRefresher(settings, receivers).run(login));
    }

    /** The default one, that of the staged files, and those that the user has listed. */
    public static Set<String> fileSystems(Settings settings) {
        var all = new LinkedHashSet<>(List.of("/"));
        settings.find(YarnKeys.STAGING_DIRECTORY).ifPresent(all::add);
        all.addAll(settings.get(YarnKeys.OTHER_FILE_SYSTEMS));
        return all;
    }

    private void run(Callable<UserGroupInformation> login) {
        var configuration = YarnSetup.configuration(settings);
        for (boolean failing = false; !Thread.currentThread().isInterrupted(); ) {
            var pause = AFTER_FAILURE;
            try {
                var user = login.call();
                user.checkTGTAndReloginFromKeytab();
                pause = user.doAs((PrivilegedExceptionAction<Duration>) () -> refresh(user, configuration));
                failing = false;
            } catch (InterruptedException | InterruptedIOException _) {
                return;
            } catch (Exception e) {
                if (!failing && !Thread.currentThread().isInterrupted()) {
                    Console.say("Cannot get new tokens: " + YarnSetup.reasonOf(e)
                            + ". Still trying. Check the keytab and the KDC before the present ones expire.");
                }
                failing = true;
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException _) {
                return;
            }
        }
    }

    /** Returns half the time that they last. Nobody renews these, and only renewing one tells when it expires. */
    private Duration refresh(UserGroupInformation user, Configuration configuration)
            throws IOException, InterruptedException {
        var tokens = new Credentials();
        for (var address : fileSystems(settings)) {
            try (var system = FileSystem.newInstance(new org.apache.hadoop.fs.Path(address).toUri(), configuration)) {
                system.addDelegationTokens(user.getUserName(), tokens);
            }
        }
        long millis = LONGEST.toMillis();
        for (var token : tokens.getAllTokens()) {
            if (token.isManaged()) {
                millis = Math.min(millis, (token.renew(configuration) - System.currentTimeMillis()) / 2);
            }
        }
        receivers.accept(Tokens.pack(tokens));
        return Duration.ofMillis(Math.max(millis, SHORTEST.toMillis()));
    }
}
