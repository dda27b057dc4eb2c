/** Sources that read files and sinks that write them. */
module dev.millrace.formats {
    requires transitive dev.millrace;
    requires com.ctc.wstx;
    requires org.apache.commons.csv;
    requires org.apache.commons.io;

    exports dev.millrace.formats;

    uses dev.millrace.formats.internal.output.OutputPlugin;
}
