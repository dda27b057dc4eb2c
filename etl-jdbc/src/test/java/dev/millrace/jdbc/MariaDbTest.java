package dev.millrace.jdbc;

import dev.millrace.jdbc.testing.Server;

class MariaDbTest extends MariaDbContract {
    MariaDbTest() {
        super(Server.MARIADB);
    }
}
