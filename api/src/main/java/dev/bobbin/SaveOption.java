package dev.bobbin;

/** How a dataset is saved. */
public enum SaveOption {
    /** Replaces what is at the path, once the new output is complete. It may be the job's own input. */
    OVERWRITE,
    /** Compresses with gzip. */
    GZIP,
    /** Compresses with bzip2, which is slow but lets several tasks read one file. */
    BZIP2,
    /** Compresses with Zstandard. */
    ZSTD
}
