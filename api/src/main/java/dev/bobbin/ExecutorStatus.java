package dev.bobbin;

/**
 * An executor that is ready for tasks.
 *
 * @param id its number, as in messages and in {@code bobbin logs --executor}
 */
public record ExecutorStatus(int id, String host, int cores) {}
