package dev.millrace.jdbc;

import dev.millrace.jdbc.contract.DialectContract;
import dev.millrace.jdbc.testing.Server;

class H2Test extends DialectContract {
    H2Test() {
        super(Server.H2);
    }
}
