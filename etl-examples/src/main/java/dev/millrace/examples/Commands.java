package dev.millrace.examples;

import dev.millrace.EtlException;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Runs a command so that a failure prints one message and gives a non-zero exit code. */
final class Commands {
    private static final Pattern URL_OR_PASSWORD = Pattern.compile("(?i)(jdbc:\\w+:|password=)[^'\\s]*");

    private Commands() {}

    static int run(Object command, String... arguments) {
        return new CommandLine(command)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((error, line, parsed) -> {
                    line.getErr().println(error instanceof EtlException ? error.getMessage() : error.toString());
                    return CommandLine.ExitCode.SOFTWARE;
                })
                .setParameterExceptionHandler((error, given) -> {
                    // A complaint about the arguments quotes them, and a URL may hold a password.
                    CommandLine line = error.getCommandLine();
                    line.getErr()
                            .println(URL_OR_PASSWORD
                                    .matcher(String.valueOf(error.getMessage()))
                                    .replaceAll("$1..."));
                    line.usage(line.getErr());
                    return CommandLine.ExitCode.USAGE;
                })
                .execute(arguments);
    }
}
