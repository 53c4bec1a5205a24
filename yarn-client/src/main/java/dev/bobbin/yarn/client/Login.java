package dev.bobbin.yarn.client;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.BobbinException;
import dev.bobbin.common.program.LocalFiles;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.yarn.master.YarnSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.client.util.YarnClientUtils;

/** Who the client is to Hadoop, and the tokens with which its containers are the same user. */
public final class Login {
    private static final String GET_A_TICKET = "Run kinit, or give --principal and --keytab.";

    // Hadoop has one login for the whole JVM.
    private static boolean done;

    private Login() {}

    /** Whether the settings name another identity than Hadoop would take by itself. */
    public static boolean isAskedFor(Settings settings) {
        return Stream.of(YarnKeys.PROXY_USER, YarnKeys.PRINCIPAL, YarnKeys.KEYTAB)
                .anyMatch(settings::isGiven);
    }

    /** Logs in if that has not been done, and returns the configuration for YARN. */
    public static synchronized Configuration configuration(Settings settings) {
        var configuration = YarnSetup.configuration(settings);
        try {
            if (!done) {
                logIn(settings);
                done = true;
            }
            return configuration;
        } catch (IOException e) {
            throw new BobbinException(
                    "Cannot log in: " + YarnSetup.reasonOf(e) + ". Check the principal, the keytab and krb5.conf.", e);
        }
    }

    static boolean isSecured() {
        return UserGroupInformation.isSecurityEnabled();
    }

    /** Empty if none was given. */
    static byte[] keytab(Settings settings) {
        try {
            return settings.isGiven(YarnKeys.KEYTAB)
                    ? Files.readAllBytes(LocalFiles.require(settings.get(YarnKeys.KEYTAB), "--keytab"))
                    : new byte[0];
        } catch (IOException e) {
            throw new BobbinException("Cannot read --keytab: " + e, e);
        }
    }

    /** When the first of the tokens can no longer be renewed. */
    static Optional<Instant> endOf(Credentials tokens) throws IOException {
        var ends = new TreeSet<Instant>();
        for (var token : tokens.getAllTokens()) {
            if (token.decodeIdentifier()
                    instanceof
                    org.apache.hadoop.security.token.delegation.AbstractDelegationTokenIdentifier identifier) {
                ends.add(Instant.ofEpochSecond(identifier.getMaxDate() / 1000));
            }
        }
        return ends.stream().findFirst();
    }

    /** Such as "alice, by a Kerberos ticket". */
    public static String describe() throws IOException {
        var user = UserGroupInformation.getCurrentUser();
        var real = requireNonNullElse(user.getRealUser(), user);
        return user.getUserName()
                + (user.equals(real) ? "" : ", through " + real.getUserName())
                + (!UserGroupInformation.isSecurityEnabled()
                        ? ", on a cluster without Kerberos"
                        : real.isFromKeytab() ? ", by a keytab" : ", by a Kerberos ticket");
    }

    /** Gives the remedy, if a call failed because of who is calling. */
    static Optional<String> explain(String reason) {
        if (reason.contains("impersonate") || reason.contains("Unauthorized connection for super-user")) {
            return Optional.of("The cluster refuses --proxy-user: " + reason + ". Have hadoop.proxyuser.* allow it.");
        }
        return reason.matches("(?s).*(GSS|Kerberos|cannot authenticate).*")
                ? Optional.of("The cluster does not accept your login: " + reason + ". " + GET_A_TICKET)
                : Optional.empty();
    }

    /** Fresh ones for each application, since the ResourceManager cancels them when that ends. */
    static Credentials tokensFor(Collection<String> fileSystems, Configuration configuration) throws IOException {
        var tokens = new Credentials(UserGroupInformation.getCurrentUser().getCredentials());
        if (UserGroupInformation.isSecurityEnabled()) {
            for (var address : fileSystems) {
                new Path(address)
                        .getFileSystem(configuration)
                        .addDelegationTokens(YarnClientUtils.getRmPrincipal(configuration), tokens);
            }
        }
        return tokens;
    }

    private static void logIn(Settings settings) throws IOException {
        if (settings.isGiven(YarnKeys.PRINCIPAL) != settings.isGiven(YarnKeys.KEYTAB)) {
            throw new BobbinException("--principal and --keytab go together. Give both.");
        }
        if (settings.isGiven(YarnKeys.KEYTAB)) {
            if (settings.isGiven(YarnKeys.PROXY_USER)) {
                throw new BobbinException(
                        "--proxy-user cannot be given with --principal. Run kinit as the user who may act for others.");
            }
            if (!UserGroupInformation.isSecurityEnabled()) {
                throw new BobbinException(
                        "--principal was given, but hadoop.security.authentication is not kerberos. Check HADOOP_CONF_DIR, or leave out --principal and --keytab.");
            }
            UserGroupInformation.loginUserFromKeytab(
                    settings.get(YarnKeys.PRINCIPAL),
                    LocalFiles.require(settings.get(YarnKeys.KEYTAB), "--keytab")
                            .toString());
        }
        var user = UserGroupInformation.getLoginUser();
        if (UserGroupInformation.isSecurityEnabled()
                && !requireNonNullElse(user.getRealUser(), user).hasKerberosCredentials()
                && user.getTokens().isEmpty()) {
            throw new BobbinException("The cluster uses Kerberos, but you have no valid ticket. " + GET_A_TICKET);
        }
        // As the login user, so that every thread is the proxy.
        settings.find(YarnKeys.PROXY_USER)
                .ifPresent(name -> UserGroupInformation.setLoginUser(UserGroupInformation.createProxyUser(name, user)));
    }
}
