/** The pipeline, its types, its steps and the engine that runs them. */
module dev.millrace {
    requires transitive org.jspecify;
    requires com.fasterxml.jackson.core;
    requires static com.fasterxml.jackson.annotation;
    requires org.slf4j;

    exports dev.millrace;
    exports dev.millrace.spi;
    exports dev.millrace.internal.plan to
            dev.millrace.formats,
            dev.millrace.jdbc;
    exports dev.millrace.internal.steps to
            dev.millrace.jdbc;
    exports dev.millrace.internal.steps.group to
            dev.millrace.jdbc;
    exports dev.millrace.internal.table to
            dev.millrace.jdbc;
    exports dev.millrace.internal.text to
            dev.millrace.formats,
            dev.millrace.jdbc,
            dev.millrace.excel;
    exports dev.millrace.internal.thread to
            dev.millrace.formats,
            dev.millrace.jdbc;
    exports dev.millrace.internal.typing to
            dev.millrace.formats,
            dev.millrace.jdbc,
            dev.millrace.excel;
    exports dev.millrace.internal.value to
            dev.millrace.formats,
            dev.millrace.jdbc,
            dev.millrace.excel;
}
