package dev.millrace.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import dev.millrace.RunReport;
import dev.millrace.Sink;
import dev.millrace.Source;
import dev.millrace.spi.Demand;
import dev.millrace.testing.Outcome;
import dev.millrace.testing.Runs;
import org.apache.spark.sql.SparkSession;

/** The Spark of the tests, on which the step tests of etl-core run too. It cuts even a tiny table in three. */
public final class OnSpark implements Runs.Engine {

    /** A task gets a second attempt. */
    static final SparkSession SESSION = SparkSession.builder()
            .master("local[2,2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.files.minPartitionNum", 3)
            .config("spark.sql.files.openCostInBytes", 1)
            .config("spark.sql.datetime.java8API.enabled", true)
            .config("spark.hadoop.fs.bucket.impl", BucketFileSystem.class.getName())
            .getOrCreate();

    static final SparkRunner RUNNER = SparkRunner.on(SESSION);

    /** Shuffles both sides of every join. */
    static final SparkRunner SHUFFLING = with("spark.sql.autoBroadcastJoinThreshold", "-1");

    static SparkRunner with(String setting, String value) {
        SparkSession session = SESSION.newSession();
        session.conf().set(setting, value);
        return SparkRunner.on(session);
    }

    /** Asserts that both engines give the same columns, spellings, origins, order and figures. */
    static RunReport assertAgrees(SparkRunner runner, Pipeline pipeline, Demand.Use use) {
        Outcome onSpark = Outcome.of(sink -> runner.load(pipeline, sink), use);
        Outcome local = Outcome.of(pipeline::load, use);
        onSpark.assertSameAs(local);
        assertThat(onSpark.schema()).isEqualTo(local.schema());
        assertThat(onSpark.report().files())
                .containsExactlyInAnyOrderElementsOf(local.report().files());
        assertThat(onSpark.report().rejectsByReason()).isEqualTo(local.report().rejectsByReason());
        return onSpark.report();
    }

    static RunReport assertAgrees(Source source) {
        return assertAgrees(RUNNER, Pipeline.from(source), Demand.Use.SPELLING);
    }

    @Override
    public RunReport load(Pipeline pipeline, Sink sink) {
        return SHUFFLING.load(pipeline, sink);
    }
}
