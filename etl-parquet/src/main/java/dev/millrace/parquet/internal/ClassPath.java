package dev.millrace.parquet.internal;

/** Apache Parquet's jars share packages, so they cannot be modules and stay on the class path. */
final class ClassPath {
    private ClassPath() {}

    /** Lets this module see them. It does nothing where this code is on the class path too. */
    static void makeReadable() {
        ClassPath.class.getModule().addReads(ClassLoader.getSystemClassLoader().getUnnamedModule());
    }
}
