package dev.millrace.jdbc;

import dev.millrace.jdbc.contract.DialectContract;
import dev.millrace.jdbc.testing.Server;

class SqliteTest extends DialectContract {
    SqliteTest() {
        super(Server.SQLITE);
    }
}
