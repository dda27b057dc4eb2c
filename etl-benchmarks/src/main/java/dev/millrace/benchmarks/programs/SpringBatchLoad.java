package dev.millrace.benchmarks.programs;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.Properties;
import javax.sql.DataSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.Job;
import org.springframework.batch.core.JobExecution;
import org.springframework.batch.core.JobParameters;
import org.springframework.batch.core.Step;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.item.ItemReader;
import org.springframework.batch.item.ItemWriter;
import org.springframework.batch.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.core.io.FileSystemResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;

/**
 * Loads ratings with Spring Batch at its leanest: large chunks, no job tables, no reflection, and inserts that the
 * driver rewrites to hold many rows. Arguments: the file, the table, its columns.
 */
public final class SpringBatchLoad {
    private static final int CHUNK_ROWS = 10_000;

    private record Rating(long user, long movie, BigDecimal stars, long time) {}

    private SpringBatchLoad() {}

    public static void main(String[] arguments) throws Exception {
        Properties driverOptions = new Properties();
        driverOptions.setProperty("reWriteBatchedInserts", "true");
        String url = Objects.requireNonNull(System.getenv(MillraceJobs.URL_VARIABLE));
        try (SingleConnectionDataSource database = new SingleConnectionDataSource(url, true)) {
            database.setConnectionProperties(driverOptions);
            new JdbcTemplate(database).execute("create table " + arguments[1] + " " + arguments[2]);
            JobRepository repository = new ResourcelessJobRepository();
            Step step = new StepBuilder("ratings", repository)
                    .<Rating, Rating>chunk(CHUNK_ROWS, new JdbcTransactionManager(database))
                    .reader(reader(arguments[0]))
                    .writer(writer(database, arguments[1]))
                    .build();
            Job job = new JobBuilder("load", repository).start(step).build();
            JobExecution execution = repository.createJobExecution("load", new JobParameters());
            job.execute(execution);
            if (execution.getStatus() != BatchStatus.COMPLETED) {
                throw new IllegalStateException("The job failed: " + execution.getAllFailureExceptions());
            }
        }
    }

    private static ItemReader<Rating> reader(String file) {
        return new FlatFileItemReaderBuilder<Rating>()
                .saveState(false)
                .resource(new FileSystemResource(file))
                .linesToSkip(1)
                .delimited()
                .names("userId", "movieId", "rating", "timestamp")
                .fieldSetMapper(cells -> new Rating(
                        Long.parseLong(cells.readString(0)),
                        Long.parseLong(cells.readString(1)),
                        cells.readBigDecimal(2),
                        Long.parseLong(cells.readString(3))))
                .build();
    }

    private static ItemWriter<Rating> writer(DataSource database, String table) {
        return new JdbcBatchItemWriterBuilder<Rating>()
                .dataSource(database)
                .sql("insert into " + table + " values (?, ?, ?, ?)")
                .assertUpdates(false)
                .itemPreparedStatementSetter((rating, insert) -> {
                    insert.setLong(1, rating.user());
                    insert.setLong(2, rating.movie());
                    insert.setBigDecimal(3, rating.stars());
                    insert.setLong(4, rating.time());
                })
                .build();
    }
}
