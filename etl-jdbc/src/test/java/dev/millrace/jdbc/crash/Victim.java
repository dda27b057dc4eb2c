package dev.millrace.jdbc.crash;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;

/** A process that takes several loads each to one step, says so, and waits to be killed while those steps run. */
final class Victim {
    static final String READY = "ready to be killed";

    private Victim() {}

    /** The arguments are the point, and then a URL and a step for each load. */
    public static void main(String[] arguments) throws Exception {
        int point = Integer.parseInt(arguments[0]);
        CyclicBarrier together = new CyclicBarrier(arguments.length / 2, () -> System.out.println(READY));
        Tripwire.Accident halt = step -> {
            if (point == Scenario.COMMIT_DONE) {
                step.call();
            }
            together.await();
            if (point != 0 && point != Scenario.COMMIT_DONE) {
                step.call();
            }
            new CountDownLatch(1).await();
            return null;
        };
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        for (int index = 1; index < arguments.length; index += 2) {
            String url = arguments[index];
            Tripwire tripwire = new Tripwire(Integer.parseInt(arguments[index + 1]), halt);
            new Thread(() -> {
                        TwoTableLoad.run(url, tripwire);
                        throw new IllegalStateException("A load ended before its step");
                    })
                    .start();
        }
        // The input ends with the test's JVM, which must leave no orphan.
        System.in.readAllBytes();
        Runtime.getRuntime().halt(1);
    }
}
