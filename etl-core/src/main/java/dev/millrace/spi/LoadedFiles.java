package dev.millrace.spi;

import dev.millrace.EtlException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The files that a target has loaded, with the changes of this load. There may be more than memory holds, so a source
 * asks about some thousands at a time.
 */
public interface LoadedFiles {
    /** The column in which each row names its file, under {@link Changes#REPLACE_ROWS}. */
    String NAME_COLUMN = "source_file";

    /** The most characters in the name of an entry. */
    int LONGEST_NAME = 512;

    /** What a load does with a file whose bytes have changed. */
    enum Changes {
        /** It is an error. */
        REFUSE,
        /** It is read again, and so are the files after it, whose rows must still win. */
        READ_AGAIN,
        /** Its rows take the place of those that it gave before. */
        REPLACE_ROWS
    }

    /** What a load does with known bytes under a new path. */
    enum Copies {
        /** They are an error. */
        REFUSE,
        /** They are passed over. */
        SKIP,
        /** They are loaded. */
        LOAD
    }

    /**
     * One file.
     *
     * @param name what the target calls it, and no other file: its path below the source's folder, unless that was taken
     * @param path where it lies, in full; null if the version that loaded it did not record that
     * @param sha256 the SHA-256 of its bytes, in lower-case hex
     * @param stamp its times when it was hashed; null if they cannot vouch for its bytes
     */
    record Entry(
            String name,
            @Nullable String path,
            long size,
            String sha256,
            @Nullable String stamp) {}

    /**
     * How a load keeps track of files.
     *
     * @param call what the user wrote to ask for it, such as {@code onlyNewFiles()}
     * @param place where the entries are kept, such as the name of a table
     */
    record Rules(String call, String place, Changes changes, Copies copies) {}

    /** Returns how this load keeps track of files. */
    Rules rules();

    /** Returns the entries with any of some names. This is quick however many there are. */
    List<Entry> named(Collection<String> names);

    /** Returns the entries with any of some paths, or with any of some hashes. */
    List<Entry> matching(Collection<String> paths, Collection<String> hashes);

    /** Returns, for those of some hashes that are of a file inside an archive that has been put, the archive's hash. */
    Map<String, String> archivesOf(Collection<String> hashes);

    /** Goes through the entries of earlier loads, in no order. */
    void forEach(Consumer<Entry> action);

    /**
     * Adds an entry, or replaces one.
     *
     * @param before the entry of the same name as it was found, if there is one
     * @param contents if the file is an archive, the hashes of the files inside it
     */
    void put(@Nullable Entry before, Entry entry, List<String> contents);

    /**
     * Says that this load's rows take the place of any that an entry has given before. Files are named in the order in which they are read.
     *
     * @param origin the file as the origins of its rows name it
     */
    void reads(String name, String origin);

    /**
     * Makes the load fail if any of some files that it reads gives a key that an entry gave, unless a file after them gives it too.
     * Keys that the target has not stored cannot be compared.
     *
     * @param names in the order in which they are read
     * @param advice ends the message, after the entry's name and a comma
     */
    void protect(Entry entry, List<String> names, String advice);

    /** Makes the load fail with an error if it would add a column to its target. */
    void refuseNewColumns(EtlException error);

    /** Returns the names that were given to {@link #reads}, by origin. */
    Map<String, String> read();

    /** Tells whether any of those had been loaded before. */
    boolean readsAnyAgain();

    /** Tells whether the rows of an origin have been loaded just as they are, and are read again only to keep their place. */
    boolean isRepeat(String origin);
}
