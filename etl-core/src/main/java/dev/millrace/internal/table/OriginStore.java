package dev.millrace.internal.table;

import dev.millrace.spi.Origins;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The origins of a growing number of rows. */
public final class OriginStore {
    private static final int FILE_BYTES = 160;

    private final List<String> files = new ArrayList<>();
    private final Map<String, Integer> numberOfFile = new HashMap<>();
    private final IntPages fileNumbers = new IntPages();
    private final LongPages lines = new LongPages();
    private int lastFile;
    private int size;

    /** Adds a row's origin. Either all rows come with {@link Batches#NO_ORIGINS} or none does. */
    public void add(Origins origins, int row) {
        String file = origins.file(row);
        if (file.isEmpty()) {
            return;
        }
        if (files.isEmpty() || !file.equals(files.get(lastFile))) {
            lastFile = numberOfFile.computeIfAbsent(file, name -> files.size());
            if (lastFile == files.size()) {
                files.add(file);
            }
        }
        if (files.size() > 1) {
            fileNumbers.grow(size + 1);
            fileNumbers.set(size, lastFile);
        }
        lines.grow(size + 1);
        lines.set(size++, origins.line(row));
    }

    public Origins take(int first, int count) {
        if (files.size() <= 1) {
            return files.isEmpty() ? Batches.NO_ORIGINS : Origins.of(files.get(0), lines.copy(first, 1, count));
        }
        String[] taken = new String[count];
        Arrays.setAll(taken, row -> files.get(fileNumbers.get(first + row)));
        return Origins.of(taken, lines.copy(first, 1, count));
    }

    public long retainedBytes() {
        return (long) FILE_BYTES * files.size() + fileNumbers.retainedBytes() + lines.retainedBytes();
    }
}
