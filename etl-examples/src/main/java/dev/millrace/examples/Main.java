package dev.millrace.examples;

import picocli.CommandLine.Command;

/** The runnable jar. */
@Command(
        name = "millrace",
        mixinStandardHelpOptions = true,
        subcommands = {
            LoadCommand.class,
            PreviewCommand.class,
            UsedCarsEtl.class,
            MoviesEtl.class,
            ShopSalesEtl.class,
            DemoCommand.class
        })
public final class Main {
    Main() {}

    /** Runs a subcommand; {@code --help} lists them. */
    public static void main(String[] arguments) {
        System.exit(Commands.run(new Main(), arguments));
    }
}
