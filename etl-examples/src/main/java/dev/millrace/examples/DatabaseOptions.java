package dev.millrace.examples;

import dev.millrace.jdbc.Database;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a database. There is none for the password, which other users could read in the process list. */
final class DatabaseOptions {
    @Option(names = "--db", required = true, paramLabel = "URL", description = "The JDBC URL of the database.")
    private String url = "";

    @Option(
            names = "--user",
            defaultValue = "${env:MILLRACE_DB_USER}",
            description = "The user, unless the URL has it. The password comes from MILLRACE_DB_PASSWORD or the URL.")
    private @Nullable String user;

    Database connect() {
        String password = System.getenv("MILLRACE_DB_PASSWORD");
        return user == null && password == null ? Database.connect(url) : Database.connect(url, user, password);
    }
}
