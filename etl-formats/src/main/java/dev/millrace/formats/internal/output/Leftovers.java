package dev.millrace.formats.internal.output;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Deletes the hidden files of killed processes. A file in use is locked, and the system frees a dead process's locks. */
final class Leftovers {
    /** The one file of a hidden folder, in which a target is copied. */
    static final String COPY = "copy";

    private static final String PREFIX = ".millrace-";
    /** It has a process in it, unlike the name under which a load on Spark sets the old target aside. */
    private static final Pattern NAME = Pattern.compile(Pattern.quote(PREFIX) + "\\d+-\\d+-[-0-9a-f]{36}\\.tmp");
    /** A process that closes any channel to a file loses its lock on it, so it must not even try its own files. */
    private static final String OWN_PREFIX = prefixOf(ProcessHandle.current());
    /** A file is locked only after it is made. */
    private static final long LEAST_AGE_MILLIS = TimeUnit.MINUTES.toMillis(1);
    /** A folder cannot be locked. */
    private static final long LONGEST_COPY_MILLIS = TimeUnit.HOURS.toMillis(12);

    /** Past any content, as a lock on Windows keeps readers from the bytes that it covers. */
    private static final long LOCKED_BYTE = Long.MAX_VALUE - 1;

    private Leftovers() {}

    private static String prefixOf(ProcessHandle process) {
        Instant start = process.info().startInstant().orElse(Instant.EPOCH);
        return PREFIX + process.pid() + "-" + start.toEpochMilli() + "-";
    }

    static String newName() {
        return OWN_PREFIX + UUID.randomUUID() + ".tmp";
    }

    /** Locks a file until its channel is closed, and tells whether it could. */
    static boolean lock(FileChannel file) {
        try {
            return file.tryLock(LOCKED_BYTE, 1, false) != null;
        } catch (IOException | UnsupportedOperationException | OverlappingFileLockException e) {
            // Where there are no locks, nothing is taken for a leftover either.
            return false;
        }
    }

    static void deleteIn(Path folder) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, Leftovers::isOfAnotherProcess)) {
            files.forEach(Leftovers::deleteIfAbandoned);
        } catch (IOException | DirectoryIteratorException e) {
            // A folder may take files and yet not list them.
        }
    }

    private static boolean isOfAnotherProcess(Path file) {
        String name = String.valueOf(file.getFileName());
        return NAME.matcher(name).matches() && !name.startsWith(OWN_PREFIX);
    }

    private static void deleteIfAbandoned(Path file) {
        try {
            BasicFileAttributes found =
                    Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            long age = System.currentTimeMillis() - found.lastModifiedTime().toMillis();
            if (found.isDirectory() && age > LONGEST_COPY_MILLIS) {
                Files.deleteIfExists(file.resolve(COPY));
                Files.delete(file);
            } else if (found.isRegularFile() && age > LEAST_AGE_MILLIS) {
                try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                    if (lock(channel)) {
                        Files.delete(file);
                    }
                }
            }
        } catch (IOException e) {
            // It is another user's, or another load has just deleted it.
        }
    }
}
