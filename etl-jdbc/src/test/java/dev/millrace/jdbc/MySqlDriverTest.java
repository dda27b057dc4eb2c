package dev.millrace.jdbc;

import dev.millrace.jdbc.testing.Server;

class MySqlDriverTest extends MariaDbContract {
    MySqlDriverTest() {
        super(Server.MYSQL);
    }
}
