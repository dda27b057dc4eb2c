package dev.millrace.spark;

import dev.millrace.Transform;
import dev.millrace.Transforms;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/** Makes tasks fail when all their work is done, which is the worst time. */
final class Failures {

    private static final Set<Long> DOOMED = ConcurrentHashMap.newKeySet();

    private Failures() {}

    static Transform ofEachFirstAttempt() {
        return Transforms.filter(row -> {
            TaskContext task = TaskContext.get();
            if (task != null && task.attemptNumber() == 0 && DOOMED.add(task.taskAttemptId())) {
                TaskCompletionListener lost = ended -> {
                    throw new IllegalStateException("The result was lost");
                };
                task.addTaskCompletionListener(lost);
            }
            return true;
        });
    }

    static int count() {
        return DOOMED.size();
    }
}
