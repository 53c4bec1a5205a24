package dev.bobbin.yarn.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.common.Installation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.SortedMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Files to be shipped as one tar, which YARN unpacks keeping their times. The JVM's start-up cache depends on those. */
record Bundle(SortedMap<String, Path> files) {
    private static final int NAME_DIGITS = 24;

    void writeTo(OutputStream out) throws IOException {
        var tar = new TarArchiveOutputStream(out, UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_STAR);
        for (var file : files.entrySet()) {
            var entry = new TarArchiveEntry(file.getKey());
            entry.setSize(Files.size(file.getValue()));
            entry.setModTime(Files.getLastModifiedTime(file.getValue()));
            tar.putArchiveEntry(entry);
            Files.copy(file.getValue(), tar);
            tar.closeArchiveEntry();
        }
        tar.finish();
    }

    /** A name that changes whenever the tar would. */
    String contentName() throws IOException {
        var digest = sha256();
        for (var file : files.entrySet()) {
            digest.update(describe(file.getKey(), file.getValue()));
            try (var in = new DigestInputStream(Files.newInputStream(file.getValue()), digest)) {
                in.transferTo(OutputStream.nullOutputStream());
            }
        }
        return nameOf(digest);
    }

    /** The same, remembered in the user's cache for as long as no file has been touched. */
    String rememberedContentName() throws IOException {
        var cache = Installation.cacheDirectory();
        if (cache.isEmpty()) {
            return contentName();
        }
        var touches = sha256();
        for (var file : files.entrySet()) {
            touches.update((file + " " + Files.readAttributes(file.getValue(), "unix:size,ctime,ino")).getBytes(UTF_8));
        }
        var memo = cache.get().resolve("names").resolve(nameOf(touches));
        if (Files.exists(memo) && Files.size(memo) == NAME_DIGITS) {
            return Files.readString(memo);
        }
        var name = contentName();
        try {
            Files.createDirectories(memo.getParent());
            var draft = Files.writeString(Files.createTempFile(memo.getParent(), "draft", ""), name);
            Files.move(draft, memo, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException _) {
            // Without a writable cache, the name is computed each time.
        }
        return name;
    }

    private static byte[] describe(String name, Path file) throws IOException {
        return (name + " " + Files.size(file) + " "
                        + Files.getLastModifiedTime(file).toInstant().getEpochSecond() + "\n")
                .getBytes(UTF_8);
    }

    private static String nameOf(MessageDigest digest) {
        return HexFormat.of().formatHex(digest.digest()).substring(0, NAME_DIGITS);
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
