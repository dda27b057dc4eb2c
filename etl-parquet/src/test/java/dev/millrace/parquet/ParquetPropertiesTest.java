package dev.millrace.parquet;

import dev.millrace.formats.testing.FormatProperties;

class ParquetPropertiesTest extends FormatProperties {
    @Override
    protected String extension() {
        return "parquet";
    }
}
