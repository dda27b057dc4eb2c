package dev.millrace.jdbc.testing;

import org.testcontainers.containers.JdbcDatabaseContainer;
import org.testcontainers.mssqlserver.MSSQLServerContainer;

/** What {@link Server#SQLSERVER} needs. In its URLs, the last value of a property counts. */
final class SqlServers {
    private SqlServers() {}

    static JdbcDatabaseContainer<?> container() {
        return Image.container();
    }

    /** With snapshots, as in Azure SQL, a reader sees the old rows and does not wait for a load. */
    static String create(String database) {
        return "create database " + database + "; exec ('alter database " + database
                + " set read_committed_snapshot on')";
    }

    static String drop(String database) {
        return "alter database " + database + " set single_user with rollback immediate; drop database " + database;
    }

    static String urlOf(String serverUrl, String database) {
        return serverUrl + ";databaseName=" + database;
    }

    static String urlAs(String url, String user, String password) {
        return url + ";user=" + user + ";password={" + password + "}";
    }

    /** A class of its own, so that a module needs the container's library only where Docker starts one. */
    private static final class Image {
        static JdbcDatabaseContainer<?> container() {
            return new MSSQLServerContainer("mcr.microsoft.com/mssql/server:2019-latest").acceptLicense();
        }
    }
}
