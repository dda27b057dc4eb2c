package dev.millrace.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file, known by its lines in any order.
 *
 * @param sorted whether the numbers in its last column must never fall
 * @param input a file that has the same lines, if there is one
 */
record CsvResult(Path output, boolean sorted, @Nullable Path input) implements Result {
    @Override
    public String digest(String printed) throws IOException {
        return digest(output, sorted);
    }

    @Override
    public Optional<String> expected() throws IOException {
        return input == null ? Optional.empty() : Optional.of(digest(input, false));
    }

    @Override
    public void discard() throws IOException {
        Files.delete(output);
    }

    private static String digest(Path file, boolean sorted) throws IOException {
        try (BufferedReader lines = Files.newBufferedReader(file)) {
            String header = lines.readLine();
            long count = 0;
            long hashes = 0;
            long previous = Long.MIN_VALUE;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                count++;
                // Squared, or values could move between lines without changing the sum.
                long hash = line.hashCode();
                hashes += hash * hash + hash;
                if (sorted) {
                    long key = Long.parseLong(line, line.lastIndexOf(',') + 1, line.length(), 10);
                    if (key < previous) {
                        throw new IllegalStateException(file + " is out of order at " + line);
                    }
                    previous = key;
                }
            }
            return header + ": " + count + " rows, hash " + Long.toHexString(hashes);
        }
    }
}
