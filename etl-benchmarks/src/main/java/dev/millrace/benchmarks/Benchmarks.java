package dev.millrace.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line. It fails if a program fails or two results differ; a missed target is only reported. */
@Command(name = "benchmarks", showDefaultValues = true)
public final class Benchmarks implements Callable<Integer> {
    @Option(names = "--data", required = true, description = "Where inputs are kept between runs, and outputs go.")
    private Path folder = Path.of("");

    @Option(names = "--jobs", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
    private List<JobName> names = List.of(JobName.values());

    @Option(names = "--repeats", description = "How often each program runs.")
    private int repeats = 3;

    @Option(names = "--scale", description = "Multiplies the number of rows.")
    private double scale = 1;

    @SuppressWarnings("UnusedVariable") // Picocli reads it.
    @Option(names = "--help", usageHelp = true, description = "Shows this text.")
    private boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmarks())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        if (repeats < 1 || !(scale > 0)) {
            System.err.println("--repeats and --scale must be above 0.");
            return CommandLine.ExitCode.USAGE;
        }
        Report report = new Report();
        for (JobName name : names) {
            try (Workspace workspace = new Workspace(folder, scale)) {
                Job job = name.define(workspace);
                report.add(job, job.run(repeats, workspace));
            }
        }
        System.out.print(report);
        return CommandLine.ExitCode.OK;
    }
}
