package dev.millrace.benchmarks.data;

import java.io.IOException;
import java.io.Writer;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** An endless run of ratings in the shape of MovieLens's: users in order, a few films far more rated than the rest. */
final class Ratings {
    private static final int MOVIES = 45_115;
    private static final int RATINGS_PER_USER = 96;

    /** Of 32 ratings, how many give half a star, one star, and so on up to five. */
    private static final int[] SHARES = {1, 1, 1, 2, 2, 6, 4, 8, 2, 5};

    private static final List<String> STARS = IntStream.range(0, SHARES.length)
            .boxed()
            .flatMap(index -> Collections.nCopies(SHARES[index], Double.toString((index + 1) / 2.0)).stream())
            .toList();

    private final SplittableRandom random = new SplittableRandom(1);
    private long user = 1;

    /** Writes a header and the next {@code rows} ratings. */
    void write(long rows, Writer out) throws IOException {
        StringBuilder text = new StringBuilder("userId,movieId,rating,timestamp\n");
        for (long row = 0; row < rows; row++) {
            user += random.nextInt(RATINGS_PER_USER) == 0 ? 1 : 0;
            double rank = random.nextDouble();
            text.append(user).append(',');
            text.append(1 + (int) (rank * rank * rank * rank * rank * MOVIES)).append(',');
            text.append(STARS.get(random.nextInt(STARS.size()))).append(',');
            text.append(random.nextInt(789_652_004, 1_501_829_870)).append('\n');
            if (text.length() > 1 << 16) {
                out.append(text);
                text.setLength(0);
            }
        }
        out.append(text);
    }
}
