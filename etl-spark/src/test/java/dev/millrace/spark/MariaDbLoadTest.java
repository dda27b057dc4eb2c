package dev.millrace.spark;

import dev.millrace.jdbc.testing.Server;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MariaDbLoadTest extends TableLoadTest {

    @Override
    Server server() {
        return Server.MARIADB;
    }
}
