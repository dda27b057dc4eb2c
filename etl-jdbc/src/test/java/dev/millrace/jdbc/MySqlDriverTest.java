package dev.millrace.jdbc;

import dev.millrace.jdbc.testing.Server;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MySqlDriverTest extends MariaDbContract {
    MySqlDriverTest() {
        super(Server.MYSQL);
    }
}
