package dev.bobbin;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;

/** A file that has not been read yet. It can be cached, shuffled and collected at the cost of its name. */
public interface BinaryFile extends Serializable {
    /** Returns the file's full name, with its file system. */
    String path();

    /** Opens the file as it is, without decompressing it. The caller closes the stream. */
    InputStream open() throws IOException;

    /** Reads the whole file. */
    default byte[] toArray() throws IOException {
        try (var in = open()) {
            return in.readAllBytes();
        }
    }
}
