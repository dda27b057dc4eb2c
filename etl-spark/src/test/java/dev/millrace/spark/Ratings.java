package dev.millrace.spark;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;

/** Made-up ratings in MovieLens's layout. */
final class Ratings {

    private Ratings() {}

    static Path write(Path file, int rows, List<Long> movies) throws IOException {
        SplittableRandom random = new SplittableRandom(7);
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("userId,movieId,rating,timestamp\n");
            for (int row = 0; row < rows; row++) {
                out.write(row / 50 + "," + movies.get(random.nextInt(movies.size())) + "," + random.nextInt(1, 11) / 2.0
                        + "," + (1_000_000_000 + row) + "\n");
            }
        }
        return file;
    }
}
