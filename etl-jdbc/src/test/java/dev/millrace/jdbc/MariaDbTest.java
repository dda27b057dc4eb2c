package dev.millrace.jdbc;

import dev.millrace.jdbc.contract.DialectContract;
import dev.millrace.jdbc.testing.Server;

class MariaDbTest extends DialectContract {
    MariaDbTest() {
        super(Server.MARIADB);
    }
}
