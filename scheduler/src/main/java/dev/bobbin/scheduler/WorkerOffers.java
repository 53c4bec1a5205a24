package dev.bobbin.scheduler;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * The usable executors that have a free core.
 *
 * <p>A round costs what it uses and not the size of the cluster: offers are shuffled only as far as they are read, and
 * those that were passed over are not made again until the waiting tasks change.
 */
final class WorkerOffers {
    private final RandomGenerator random;
    private List<Worker> current = new ArrayList<>();
    private List<Worker> passedOver = new ArrayList<>();
    private boolean reviveRequested;
    // During a round: how much of `current` is shuffled, how many of it have a free slot, and whose turn it is.
    private int shuffled;
    private int open;
    private int turn;

    WorkerOffers(RandomGenerator random) {
        this.random = random;
    }

    void offer(Worker worker) {
        if (worker.usable && !worker.offered && worker.hasFreeSlot()) {
            worker.offered = true;
            current.add(worker);
        }
    }

    void withdraw(Worker worker) {
        worker.offered = false;
        current.remove(worker);
        passedOver.remove(worker);
        // Tasks that were waiting for this executor may now settle for another.
        reviveOffers();
    }

    /** Makes the next round offer every free core. */
    void reviveOffers() {
        reviveRequested = true;
    }

    boolean isReviveRequested() {
        return reviveRequested;
    }

    int size() {
        return current.size() + passedOver.size();
    }

    /** Starts a round and returns how many executors are in it. */
    int beginRound() {
        if (reviveRequested) {
            reviveRequested = false;
            current = merged();
            passedOver = new ArrayList<>();
        }
        shuffled = 0;
        turn = 0;
        open = current.size();
        return open;
    }

    boolean isSpent() {
        return open == 0;
    }

    /** The next executor of the round. It goes round for ever, and passes full ones too. */
    Worker next() {
        if (turn == current.size()) {
            turn = 0;
        }
        if (turn == shuffled) {
            Collections.swap(current, shuffled++, random.nextInt(turn, current.size()));
        }
        return current.get(turn++);
    }

    void slotTaken(Worker worker) {
        if (!worker.hasFreeSlot()) {
            open--;
        }
    }

    void endRound() {
        for (int i = shuffled - 1; i >= 0; i--) {
            if (!current.get(i).hasFreeSlot()) {
                Collections.swap(current, i, current.size() - 1);
                current.removeLast().offered = false;
            }
        }
        if (!current.isEmpty()) {
            passedOver = merged();
            current = new ArrayList<>();
        }
    }

    private List<Worker> merged() {
        if (current.size() < passedOver.size()) {
            passedOver.addAll(current);
            return passedOver;
        }
        current.addAll(passedOver);
        return current;
    }
}
