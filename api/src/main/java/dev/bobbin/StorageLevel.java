package dev.bobbin;

/**
 * Where a persisted dataset is kept. Records are always kept packed, so every reader gets its own copy, and are never
 * dropped for lack of memory.
 */
public enum StorageLevel {
    /** Not kept: every action computes the dataset again. */
    NONE,
    /** Another name for {@link #MEMORY_AND_DISK}. */
    MEMORY_ONLY,
    /** In the executors' memory while there is room, and then on their disks. */
    MEMORY_AND_DISK,
    /** On the executors' disks, which leaves their memory to other datasets. */
    DISK_ONLY
}
