package dev.bobbin.cli.each;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/** The lines of the input that are not blank. */
final class Lines implements Closeable {
    /** Linux takes no longer argument. */
    private static final int LONGEST_BYTES = (128 << 10) - 1;

    private final InputStream in;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private long number;

    Lines(InputStream in) {
        this.in = new BufferedInputStream(in);
    }

    /** That of the last line, from 1. */
    long number() {
        return number;
    }

    @Nullable
    String next() throws IOException {
        for (int next = in.read(); next >= 0; next = in.read()) {
            number++;
            line.reset();
            for (; next >= 0 && next != '\n'; next = in.read()) {
                line.write(next);
                if (next == 0 || line.size() > LONGEST_BYTES) {
                    throw refusal(next == 0 ? "is not UTF-8 text" : "is over 128 KiB, which no command can take");
                }
            }
            var text = decoded().replaceAll("^\uFEFF|\r+$", "");
            if (text.contains("\r")) {
                throw refusal("has a carriage return within it. Save it with LF or CRLF line ends");
            }
            if (!text.isBlank()) {
                return text;
            }
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private String decoded() throws IOException {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(line.toByteArray()))
                    .toString();
        } catch (CharacterCodingException _) {
            throw refusal("is not UTF-8 text");
        }
    }

    private IOException refusal(String problem) {
        return new IOException(
                "Line " + number + " of the input " + problem + ". It and the later lines were not run.");
    }
}
