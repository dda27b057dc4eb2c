package dev.millrace.jdbc.internal.connect;

import java.io.Serializable;
import java.sql.Driver;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How another process connects to a database. It holds the password, and never shows it. */
public final class Address implements Serializable {

    private static final Pattern EMBEDDED = Pattern.compile("(?is)jdbc:(sqlite:|h2:(?!tcp:|ssl:)).*");

    private final String url;
    private final @Nullable String user;
    private final @Nullable String password;

    Address(String url, @Nullable String user, @Nullable String password) {
        this.url = url;
        this.user = user;
        this.password = password;
    }

    /** Tells whether the database lives in the process that opens it. */
    public boolean isEmbedded() {
        return EMBEDDED.matcher(url).matches();
    }

    /** Returns a view whose connections are nobody else's. */
    public Access open() {
        // DriverManager looks for drivers once, and may have done so before the application's jars were there.
        ServiceLoader.load(Driver.class, Address.class.getClassLoader()).forEach(driver -> {});
        return Access.to(Connections.to(url, user, password));
    }
}
