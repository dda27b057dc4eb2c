package dev.millrace.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** A file that must have the very bytes of the input. */
record CopyResult(Path output, Path input) implements Result {
    @Override
    public String digest(String printed) throws IOException {
        return checksum(output);
    }

    @Override
    public Optional<String> expected() throws IOException {
        return Optional.of(checksum(input));
    }

    @Override
    public void discard() throws IOException {
        Files.delete(output);
    }

    private static String checksum(Path file) throws IOException {
        return Files.size(file) + " bytes, CRC " + FileUtils.checksumCRC32(file.toFile());
    }
}
