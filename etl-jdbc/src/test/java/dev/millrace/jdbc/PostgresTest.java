package dev.millrace.jdbc;

import dev.millrace.jdbc.contract.DialectContract;
import dev.millrace.jdbc.testing.Server;

class PostgresTest extends DialectContract {
    PostgresTest() {
        super(Server.POSTGRES);
    }
}
