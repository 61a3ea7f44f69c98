package vistac.kernel.cpu;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import vistac.kernel.Kernel;

/**
 * Threads that share out numbered tasks with the caller. A training step hands over work every few microseconds, so an
 * idle worker spins briefly before it parks. The caller never waits for a worker to wake: it takes the tasks itself.
 */
final class Workers implements AutoCloseable {
    /** A part of a loop: {@code from} included, {@code to} excluded. */
    @FunctionalInterface
    interface Range {
        void run(int from, int to);
    }

    private static final long SPIN_NANOS = 200_000;
    private static final int SPINS_PER_YIELD = 256;

    /** Handing a task to another core costs about as much as this many simple operations on floats. */
    private static final long LEAST_TASK_COST = 32_768;

    private final Thread[] helpers;
    private final AtomicBoolean busy = new AtomicBoolean();
    private final AtomicInteger unclaimed = new AtomicInteger();
    private final AtomicInteger unfinished = new AtomicInteger();
    private final AtomicInteger parked = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile boolean closed;

    // Published by the write to unclaimed, and read only by a thread that holds an unfinished task.
    private @Nullable IntConsumer body;
    private int tasks;

    Workers(int threads) {
        helpers = new Thread[threads - 1];
        for (int i = 0; i < helpers.length; i++) {
            helpers[i] = new Thread(this::serve, "vistac-worker-" + (i + 1));
            helpers[i].setDaemon(true);
            helpers[i].start();
        }
    }

    int threads() {
        return helpers.length + 1;
    }

    /** How many tasks a job of this cost is worth: at most one per thread. */
    int tasksFor(long cost) {
        return (int) Math.max(1, Math.min(threads(), cost / LEAST_TASK_COST));
    }

    /** A kernel that splits a loop over independent items among the threads. */
    Kernel split(int count, long costPerItem, Range range) {
        int parts = Math.min(count, tasksFor(count * costPerItem));
        IntConsumer part = i -> range.run(boundary(count, parts, i), boundary(count, parts, i + 1));
        return () -> run(parts, part);
    }

    /** Where part number {@code part} starts, when {@code count} items are cut evenly. */
    static int boundary(int count, int parts, int part) {
        return (int) ((long) count * part / parts);
    }

    /** Runs tasks 0 … count − 1. From inside a task, or while another caller has the threads, it runs them itself. */
    void run(int count, IntConsumer task) {
        if (count == 1 || helpers.length == 0 || busy.get() || !busy.compareAndSet(false, true)) {
            for (int i = 0; i < count; i++) {
                task.accept(i);
            }
            return;
        }
        body = task;
        tasks = count;
        unfinished.set(count);
        unclaimed.set(count);
        if (parked.get() > 0) {
            wakeHelpers();
        }
        claimTasks();
        for (int spins = 1; unfinished.get() > 0; spins++) {
            pause(spins);
        }
        body = null;
        Throwable thrown = failure.getAndSet(null);
        busy.set(false);
        if (thrown instanceof Error error) {
            throw error;
        }
        if (thrown != null) {
            throw (RuntimeException) thrown;
        }
    }

    private void claimTasks() {
        for (int left = unclaimed.get(); left > 0; left = unclaimed.get()) {
            if (unclaimed.compareAndSet(left, left - 1)) {
                try {
                    Objects.requireNonNull(body).accept(tasks - left);
                } catch (RuntimeException | Error e) {
                    failure.compareAndSet(null, e);
                } finally {
                    unfinished.decrementAndGet();
                }
            }
        }
    }

    private void serve() {
        while (!closed) {
            claimTasks();
            awaitTasks();
        }
    }

    private void awaitTasks() {
        long start = System.nanoTime();
        for (int spins = 1; unclaimed.get() == 0 && System.nanoTime() - start < SPIN_NANOS; spins++) {
            pause(spins);
        }
        if (unclaimed.get() == 0) {
            parked.incrementAndGet();
            if (unclaimed.get() == 0 && !closed) {
                LockSupport.park(this);
            }
            parked.decrementAndGet();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // with more threads than cores, the one being waited for needs this core
    private static void pause(int spins) {
        if (spins % SPINS_PER_YIELD == 0) {
            Thread.yield();
        } else {
            Thread.onSpinWait();
        }
    }

    private void wakeHelpers() {
        for (Thread helper : helpers) {
            LockSupport.unpark(helper);
        }
    }

    @Override
    public void close() {
        closed = true;
        wakeHelpers();
    }
}
