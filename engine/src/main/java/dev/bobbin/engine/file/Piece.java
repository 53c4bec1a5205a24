package dev.bobbin.engine.file;

import java.util.ArrayList;
import java.util.List;

/**
 * Something that is read from start to end by one task: a slice of a file, or a Hadoop split.
 *
 * @param description what its {@link InputForm} needs to open it
 * @param file the full name of its file, or empty
 * @param blockBytes the size of its file's blocks, or 0 if it is not part of a file, and so never shares a task
 */
public record Piece(
        byte[] description, String file, long bytes, long blockBytes, List<String> hosts, List<String> racks) {
    /** So few keep a partition each, which programs that skip a header in each partition rely on. */
    private static final int NEVER_PACKED = 256;

    /** Opening a file takes about as long as reading this much. */
    private static final long BYTES_TO_OPEN = 64 << 10;

    private static final long LARGEST_PACK = 128 << 20;

    /** Shares the pieces out, in order, among tasks. There are at least about {@code leastTasks}. */
    public static List<List<Piece>> pack(List<Piece> pieces, int leastTasks) {
        long fairShare = pieces.stream().mapToLong(Piece::cost).sum() / leastTasks;
        boolean packing = pieces.size() > Math.max(NEVER_PACKED, leastTasks);
        var tasks = new ArrayList<List<Piece>>();
        long room = 0;
        for (var piece : pieces) {
            if (!packing || piece.cost() > room) {
                tasks.add(new ArrayList<>());
                room = Math.min(Math.min(fairShare, LARGEST_PACK), piece.blockBytes());
            }
            tasks.getLast().add(piece);
            room -= piece.cost();
        }
        return tasks;
    }

    private long cost() {
        return bytes + BYTES_TO_OPEN;
    }
}
