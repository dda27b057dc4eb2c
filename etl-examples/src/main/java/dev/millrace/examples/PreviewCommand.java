package dev.millrace.examples;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "preview", mixinStandardHelpOptions = true, description = "Shows the first rows of a file, with types.")
final class PreviewCommand implements Runnable {
    @Mixin
    private SourceOptions source;

    @Option(names = "--rows", defaultValue = "10", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}")
    private int rows;

    @Option(names = "--explain", description = "Also shows how each file was read.")
    private boolean explain;

    @Override
    public void run() {
        System.out.print(source.pipeline().preview(rows));
        if (explain) {
            System.out.print("\n" + source.pipeline().explain());
        }
    }
}
