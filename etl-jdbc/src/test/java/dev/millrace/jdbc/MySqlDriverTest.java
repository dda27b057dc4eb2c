package dev.millrace.jdbc;

import dev.millrace.jdbc.contract.DialectContract;
import dev.millrace.jdbc.testing.Server;

class MySqlDriverTest extends DialectContract {
    MySqlDriverTest() {
        super(Server.MYSQL);
    }
}
