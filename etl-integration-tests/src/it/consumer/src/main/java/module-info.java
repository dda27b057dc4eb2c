module shop {
    requires dev.millrace.formats;
    requires dev.millrace.jdbc;

    opens shop to
            dev.millrace;
}
