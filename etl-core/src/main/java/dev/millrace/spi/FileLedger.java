package dev.millrace.spi;

/** A target's memory of the files that it has loaded. */
@FunctionalInterface
public interface FileLedger {
    /**
     * Tells whether a file is to be read and, if so, counts it as loaded once the load commits.
     *
     * @param name the file's path below the folder that the source names, with forward slashes, or else its own name
     * @param size its size in bytes
     * @param sha256 the SHA-256 of its bytes, in lower-case hex
     */
    boolean admit(String name, long size, String sha256);
}
