package dev.bobbin.yarn.master;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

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
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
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
 * @param jars the program's jars within the container, if they were staged
 */
public record ContainerImage(List<Archive> archives, String javaHome, List<String> jars) {
    /** The names under which the archives appear in a container. {@code bin/launch} knows the first two. */
    public static final String RUNTIME = "runtime";

    public static final String CONFIGURATION = "hadoop-conf";
    public static final String JAVA = "java";
    public static final String PROGRAM = "program";

    /** {@code bin/launch} exits with this, after one line on stderr, when Java cannot run on the node. */
    static final int UNUSABLE_JAVA = 86;

    private static final String LAUNCH_KEY = "bobbin-launch";

    /** An archive to unpack. A lasting one stays in the node's cache for later applications. */
    public record Archive(String name, String uri, long size, long modified, boolean lasting) {}

    /** Describes a container that runs the JVM. It gets the current user's tokens, except for the master's own. */
    public ContainerLaunchContext launchContext(JvmLaunch jvm) throws IOException {
        var resources = new HashMap<String, LocalResource>();
        for (var archive : archives) {
            var visibility = archive.lasting() ? LocalResourceVisibility.PRIVATE : LocalResourceVisibility.APPLICATION;
            var url = org.apache.hadoop.yarn.api.records.URL.fromURI(URI.create(archive.uri()));
            resources.put(
                    archive.name(),
                    LocalResource.newInstance(
                            url, LocalResourceType.ARCHIVE, visibility, archive.size(), archive.modified()));
        }
        var command = List.of("bash", RUNTIME + "/bin/launch", "<LOG_DIR>", "1><LOG_DIR>/stdout", "2><LOG_DIR>/stderr");
        return ContainerLaunchContext.newInstance(resources, Map.of(), command, null, credentials(jvm), Map.of());
    }

    private ByteBuffer credentials(JvmLaunch jvm) throws IOException {
        var own = UserGroupInformation.getCurrentUser().getCredentials();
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
