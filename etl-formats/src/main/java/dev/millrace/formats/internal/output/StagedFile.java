package dev.millrace.formats.internal.output;

import dev.millrace.formats.internal.files.Links;
import dev.millrace.internal.text.Errors;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** A hidden file beside a local target, which takes the target's place in one step. */
final class StagedFile implements Staged {

    private static final Set<StandardOpenOption> CREATE =
            EnumSet.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);

    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");

    private final Path target;
    private final Path staged;
    private final FileChannel channel;

    StagedFile(Path path) throws IOException {
        // A link stays a link: the file that it points to is replaced, or made.
        target = Links.follow(path);
        staged = target.resolveSibling(Leftovers.newName());
        Leftovers.deleteIn(Objects.requireNonNull(staged.getParent()));
        // The target may be private, so the new rows are too until they get its permissions.
        FileAttribute<?> ownerOnly = PosixFilePermissions.asFileAttribute(OWNER_ONLY);
        if (Files.isReadable(target)) {
            createLikeTarget();
            channel = FileChannel.open(staged, StandardOpenOption.WRITE);
        } else {
            channel = replacesPosixFile()
                    ? FileChannel.open(staged, CREATE, ownerOnly)
                    : FileChannel.open(staged, CREATE);
        }
        Leftovers.lock(channel);
    }

    /** Refuses a target that cannot be written, before any input is read. */
    static void check(Path path) {
        Path folder = path.toAbsolutePath().getParent();
        if (folder == null || (Files.exists(path) && !Files.isRegularFile(path))) {
            throw Errors.mistake(path + " is a folder or a device. Name a file to write.");
        } else if (!Files.isDirectory(folder)) {
            throw Errors.failed(path + " cannot be written: there is no folder " + folder + ". Create it first.", null);
        } else if (!Files.isWritable(Files.exists(path) ? path : folder)) {
            throw Errors.failed(path + " cannot be written: permission denied.", null);
        }
    }

    @Override
    public OutputStream stream() {
        return Channels.newOutputStream(channel);
    }

    @Override
    public boolean wouldChangeTarget() throws IOException {
        return Files.exists(target) && Files.size(target) > 0 && Files.mismatch(staged, target) >= 0;
    }

    /** Puts the bytes on the disk, so that a crash after the move cannot leave a hollow file. */
    @Override
    public void seal() throws IOException {
        channel.force(true);
        if (replacesPosixFile()) {
            copyPermissions(target, staged);
        }
    }

    @Override
    public void publish() throws IOException {
        channel.close();
        Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
    }

    @Override
    public void discard() throws IOException {
        try {
            channel.close();
        } finally {
            Files.deleteIfExists(staged);
        }
    }

    /**
     * Makes an empty file with the target's access control list, which Java passes on only in a copy of the whole file. A copy gets
     * the list last, so it is made in a folder that nobody else can enter.
     */
    private void createLikeTarget() throws IOException {
        Path folder = target.resolveSibling(Leftovers.newName());
        Path copy = folder.resolve(Leftovers.COPY);
        if (replacesPosixFile()) {
            Files.createDirectory(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } else {
            Files.createDirectory(folder);
        }
        try {
            Files.copy(target, copy, StandardCopyOption.COPY_ATTRIBUTES);
            if (replacesPosixFile()) {
                Files.setPosixFilePermissions(copy, OWNER_ONLY);
            }
            Files.write(copy, new byte[0]);
            Files.move(copy, staged);
        } finally {
            Files.deleteIfExists(copy);
            Files.delete(folder);
        }
    }

    private boolean replacesPosixFile() {
        return Files.exists(target) && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null;
    }

    static void copyPermissions(Path target, Path staged) throws IOException {
        PosixFileAttributes old = Files.readAttributes(target, PosixFileAttributes.class);
        PosixFileAttributeView view = Files.getFileAttributeView(staged, PosixFileAttributeView.class);
        Set<PosixFilePermission> permissions = new HashSet<>(old.permissions());
        try {
            view.setGroup(old.group());
            view.setOwner(old.owner());
        } catch (IOException onlyRootGivesFilesAway) {
            if (!Objects.equals(view.readAttributes().group(), old.group())) {
                // What the old group was allowed must not pass to another.
                permissions.removeAll(PosixFilePermissions.fromString("---rwx---"));
            }
        }
        // Some SFTP servers give all files the same permissions, and refuse to set any.
        if (!permissions.equals(view.readAttributes().permissions())) {
            view.setPermissions(permissions);
        }
    }
}
