package vistac.kernel.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkersTest {
    @Test
    void everyTaskRunsOnceWithCompetingAndNestedCallers() {
        try (Workers workers = new Workers(4)) {
            IntStream.range(0, 3).parallel().forEach(caller -> {
                for (int round = 0; round < 2000; round++) {
                    int[] runs = new int[15];
                    workers.run(5, outer -> workers.run(3, inner -> runs[outer * 3 + inner]++));
                    assertTrue(Arrays.stream(runs).allMatch(count -> count == 1));
                }
            });
        }
    }

    @Test
    void aFailureReachesTheCallerAndTheThreadsGoOn() {
        try (Workers workers = new Workers(3)) {
            assertThrows(
                    IllegalStateException.class,
                    () -> workers.run(8, task -> {
                        throw new IllegalStateException();
                    }));
            AtomicInteger runs = new AtomicInteger();
            workers.run(8, task -> runs.incrementAndGet());
            assertEquals(8, runs.get());
        }
    }

    @Test
    void helpersAreDaemonsThatEndOnClose() throws InterruptedException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Workers workers = new Workers(3);
        List<Thread> helpers = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread) && thread.getName().startsWith("vistac-worker"))
                .toList();
        workers.close();
        assertEquals(2, helpers.size());
        for (Thread helper : helpers) {
            helper.join(60_000);
            assertTrue(helper.isDaemon() && !helper.isAlive());
        }
    }
}
