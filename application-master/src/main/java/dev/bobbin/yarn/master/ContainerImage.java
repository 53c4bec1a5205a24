package dev.bobbin.yarn.master;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bobbin.common.settings.Setting;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.executor.JvmLaunch;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.security.AMRMTokenIdentifier;

/**
 * What every container of an application is given, and how a JVM is started in it.
 *
 * <p>YARN passes a container's command and environment through its own substitutions and two shells, and copies them to
 * the logs. So the command is a constant, and the real one travels as a secret in the credentials, from which the
 * runtime's {@code bin/launch} reads it.
 *
 * @param javaHome a directory on the node or in the container, with Java's {@code bin} in it or one level down
 * @param viewers who may see the logs, in the form of Hadoop's lists
 */
public record ContainerImage(List<Resource> resources, String javaHome, String viewers, String modifiers) {
    /** The names under which the archives appear in a container, clear of the program's own. {@code bin/launch} knows the first three. */
    public static final String RUNTIME = "__runtime";

    public static final String CONFIGURATION = "__conf";
    public static final String JAVA = "__java";
    public static final String PROGRAM = "__program";

    /** {@code bin/launch} exits with this, after one line on stderr, when Java cannot run on the node. */
    static final int UNUSABLE_JAVA = 86;

    private static final String LAUNCH_KEY = "bobbin-launch";

    /** A file, or an archive to unpack. A lasting one stays in the node's cache for later applications. */
    public record Resource(String name, String uri, long size, long modified, boolean isArchive, boolean lasting) {}

    public static ContainerImage of(List<Resource> resources, String javaHome, Settings settings) {
        return new ContainerImage(
                resources,
                javaHome,
                accessList(settings, YarnKeys.VIEWERS, YarnKeys.VIEWER_GROUPS),
                accessList(settings, YarnKeys.MODIFIERS, YarnKeys.MODIFIER_GROUPS));
    }

    public Map<ApplicationAccessType, String> acls() {
        return Map.of(ApplicationAccessType.VIEW_APP, viewers, ApplicationAccessType.MODIFY_APP, modifiers);
    }

    /** Describes a container that runs the JVM. It gets the given tokens, except for the master's own. */
    public ContainerLaunchContext launchContext(JvmLaunch jvm, Credentials tokens) throws IOException {
        var local = new HashMap<String, LocalResource>();
        for (var resource : resources) {
            local.put(
                    resource.name(),
                    LocalResource.newInstance(
                            org.apache.hadoop.yarn.api.records.URL.fromURI(URI.create(resource.uri())),
                            resource.isArchive() ? LocalResourceType.ARCHIVE : LocalResourceType.FILE,
                            resource.lasting() ? LocalResourceVisibility.PRIVATE : LocalResourceVisibility.APPLICATION,
                            resource.size(),
                            resource.modified()));
        }
        var command = List.of("bash", RUNTIME + "/bin/launch", "<LOG_DIR>", "1><LOG_DIR>/stdout", "2><LOG_DIR>/stderr");
        return ContainerLaunchContext.newInstance(local, Map.of(), command, null, credentials(jvm, tokens), acls());
    }

    /** Users, a blank, and groups. The owner is always allowed. */
    private static String accessList(Settings settings, Setting<List<String>> users, Setting<List<String>> groups) {
        var allUsers = Stream.of(users, YarnKeys.ADMINS)
                .flatMap(key -> settings.get(key).stream())
                .toList();
        var allGroups = Stream.of(groups, YarnKeys.ADMIN_GROUPS)
                .flatMap(key -> settings.get(key).stream())
                .toList();
        return allUsers.contains("*") || allGroups.contains("*")
                ? "*"
                : String.join(",", allUsers) + " " + String.join(",", allGroups);
    }

    private ByteBuffer credentials(JvmLaunch jvm, Credentials own) throws IOException {
        var given = new Credentials();
        own.getTokenMap().forEach((alias, token) -> {
            if (!token.getKind().equals(AMRMTokenIdentifier.KIND_NAME)) {
                given.addToken(alias, token);
            }
        });
        own.getSecretKeyMap().forEach(given::addSecretKey);
        given.addSecretKey(new Text(LAUNCH_KEY), launchLine(jvm).getBytes(US_ASCII));
        var out = new ByteArrayOutputStream();
        given.writeTokenStorageToStream(new DataOutputStream(out));
        return ByteBuffer.wrap(out.toByteArray());
    }

    private String launchLine(JvmLaunch jvm) {
        var words = new ArrayList<>(List.of(javaHome, jvm.cache().fileName()));
        jvm.environment().forEach((name, value) -> words.add(name + "=" + value));
        if (UserGroupInformation.isSecurityEnabled()) {
            words.add("BOBBIN_KERBEROS=true");
        }
        words.add("--");
        words.addAll(jvm.options());
        words.add(jvm.mainClass());
        // In hexadecimal escapes, behind a colon that keeps an empty word from vanishing.
        var escapes = HexFormat.of().withPrefix("\\x");
        return words.stream()
                .map(word -> ":" + escapes.formatHex(word.getBytes(UTF_8)))
                .collect(joining(" ", "\n" + LAUNCH_KEY + " " + jvm.input() + " ", "\n"));
    }
}
