/** SQL databases as sinks and sources. */
module dev.millrace.jdbc {
    requires transitive dev.millrace;
    requires transitive java.sql;
    requires org.jooq;
    requires org.slf4j;
    requires static com.microsoft.sqlserver.jdbc;
    requires static org.postgresql.jdbc;
    requires static org.xerial.sqlitejdbc;

    exports dev.millrace.jdbc;

    uses java.sql.Driver;
}
