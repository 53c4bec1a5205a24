package dev.bobbin;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How far a job has come. An action runs one job, or for {@code take} and the like a few.
 *
 * @param id counts the jobs of one {@link Bobbin} from 0
 * @param description what {@link Bobbin#setJobDescription} gave, or else the action and its line
 * @param stages parents first, including those whose output an earlier job left
 */
public record JobStatus(
        int id, String description, Optional<String> group, Set<String> tags, State state, List<Stage> stages) {
    /** Whether the job has ended, and how. */
    public enum State {
        RUNNING,
        SUCCEEDED,
        FAILED,
        CANCELLED
    }

    /** One stage, with how many of its tasks have succeeded. */
    public record Stage(int id, String name, int tasks, int completedTasks) {}
}
