package dev.bobbin.yarn.master;

import java.io.IOException;
import java.io.OutputStream;
import java.util.regex.Pattern;

/**
 * Passes on the content of a container's log from an offset. NodeManagers and Hadoop's reader of aggregated logs both
 * wrap it in a header, which gives the file's length, and a footer.
 */
public final class LogEnvelope extends OutputStream {
    public static final long WHOLE = Long.MAX_VALUE;

    private static final String END_OF_HEADER = "LogContents:\n";
    private static final Pattern LENGTH = Pattern.compile("LogLength:(\\d+)");

    private final long from;
    private final long window;
    private final OutputStream out;
    private final StringBuilder header = new StringBuilder();
    private long length = -1;
    private long position;

    /** What is written here holds at most the last {@code window} bytes of the log. */
    public LogEnvelope(long from, long window, OutputStream out) {
        this.from = from;
        this.window = window;
        this.out = out;
    }

    /** The file's length, or -1 if there was no such file. */
    public long length() {
        return length;
    }

    /** How much of the file has now been passed on. It is less than the length if the window was too small. */
    public long reached() {
        return length - window > from ? from : Math.max(from, position);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
        int next = offset;
        while (length < 0 && next < offset + count) {
            readHeader((char) bytes[next++]);
        }
        if (length >= 0 && length - window <= from) {
            int content = (int) Math.min(offset + count - next, length - position);
            int seen = Math.clamp(from - position, 0, content);
            out.write(bytes, next + seen, content - seen);
            position += content;
        }
    }

    private void readHeader(char next) {
        header.append(next);
        if (next == '\n' && header.indexOf(END_OF_HEADER) >= 0) {
            var stated = LENGTH.matcher(header);
            length = stated.find() ? Long.parseLong(stated.group(1)) : 0;
            position = Math.max(0, length - window);
        }
    }
}
