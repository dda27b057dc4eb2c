package dev.millrace.jdbc;

import static dev.millrace.jdbc.testing.Inputs.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import dev.millrace.jdbc.contract.DialectContract;
import dev.millrace.jdbc.contract.OnDatabase;
import dev.millrace.jdbc.testing.Server;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class H2Test extends DialectContract {
    H2Test() {
        super(Server.H2);
    }

    @Nested
    class ItsOwnWays extends OnDatabase {
        ItsOwnWays() {
            super(Server.H2);
        }

        @Test
        void enumsDomainsAndLargeObjectsAreLoadedAndChecked() {
            sql.run(
                    "create domain code as varchar(3)",
                    "create table t (id int primary key, e enum('it''s', 'b'), c code, l clob, b blob, f decfloat(3), r real)");
            TableSink sink = db.table("t").upsert("id");

            rows("id,e,c,l,b,f", 1, "it's", "abc", "long", new byte[] {1}, 1200).load(sink);

            assertThat(sql.rows("select e, c, l, length(b), f from t")).containsExactly("it's|abc|long|1|1200");
            assertFails(() -> rows("id,e", 1, "B").load(sink), "not one of the values");
            assertFails(() -> rows("id,c", 1, "a😀b").load(sink), "4 characters");
            assertFails(() -> rows("id,f", 1, 1234).load(sink), "3 digits");
            assertFails(() -> rows("id,r", 1, 1e39).load(sink), "four-byte float");
        }

        @ParameterizedTest
        @ValueSource(
                strings = {
                    "MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE",
                    "MODE=MySQL;DATABASE_TO_LOWER=TRUE",
                    "MODE=MSSQLServer"
                })
        void compatibilityModesWork(String settings) {
            try (Database other = Database.connect("jdbc:h2:mem:;" + settings)) {
                TableSink sink = other.table("Cars")
                        .upsert("Id")
                        .lookup(Lookup.of("Fuel").in("Fuels", "Name"));
                rows("Id,Price,Fuel", 1, decimal("1.5"), "Gas").load(sink);
                rows("Id,Price,Fuel", 1, decimal("2.5"), "Oil").load(sink);

                assertThat(Pipeline.from(other.query("select Price, Fuel_id from Cars"))
                                .toList())
                        .singleElement()
                        .satisfies(row -> {
                            assertThat(row.getDecimal("price")).isEqualByComparingTo("2.5");
                            assertThat(row.get("fuel_id")).isEqualTo(2L);
                        });
            }
        }
    }
}
