package org.fabtally.storage.files;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.model.FabtallyException;

/** What a data directory holds, and the checks that come before anything in it is touched. */
public record Layout(Path root) {
    static final int VERSION = 1;

    private static final Pattern FORMAT_LINE = Pattern.compile("fabtally data (\\d{1,9})\\s*");
    /** What a directory without a history may already hold. */
    private static final Set<String> HARMLESS = Set.of(
            DirectoryLock.FILE,
            "agent.sock",
            "local-port",
            "lost+found",
            "FORMAT" + Disk.UNFINISHED,
            "history" + Disk.UNFINISHED);

    private static final Pattern NETWORK_FILE_SYSTEM = Pattern.compile(
            "(fuse\\.)?(nfs4?|cifs|smb3|smbfs|afs|lustre|gpfs|beegfs|ceph(-fuse)?|glusterfs|sshfs|panfs|wekafs|pvfs2|daos|gfs2|ocfs2|s3fs)");

    public Path format() {
        return root.resolve("FORMAT");
    }

    public Path history() {
        return root.resolve("history");
    }

    /** A new history is built here, and renamed when it is whole. */
    public Path unfinishedHistory() {
        return root.resolve("history" + Disk.UNFINISHED);
    }

    public Path journal() {
        return root.resolve("journal");
    }

    /** Refuses a newer format, and a directory that holds anything else. */
    public boolean holdsHistory() throws IOException {
        if (Files.exists(root) && !Files.isDirectory(root)) {
            throw new FabtallyException(root + " is not a directory. Name a directory for fabtally's data.");
        }
        List<Path> entries = Disk.list(root);
        if (!entries.contains(format())) {
            for (Path entry : entries) {
                if (!HARMLESS.contains(entry.getFileName().toString())) {
                    throw new FabtallyException(
                            root + " is not a fabtally data directory, and is not empty: it holds '"
                                    + entry.getFileName()
                                    + "'. Name the directory that holds the history, or for a new history an empty or new one.");
                }
            }
            return false;
        }
        Matcher line = FORMAT_LINE.matcher(
                Files.size(format()) > 100 ? "" : Files.readString(format(), StandardCharsets.ISO_8859_1));
        if (!line.matches()) {
            throw new FabtallyException(format() + " does not name a fabtally format. If the directory is fabtally's,"
                    + " restore that file from a backup; otherwise choose another directory.");
        }
        if (Integer.parseInt(line.group(1)) > VERSION) {
            throw new FabtallyException(root + " was written by a newer fabtally (format " + line.group(1)
                    + "; this one reads up to " + VERSION + "). It is untouched. Upgrade fabtally to use it.");
        }
        // The last step of creating a directory is to rename its history.
        return Files.exists(history()) || !Files.exists(unfinishedHistory());
    }

    public void refuseNetworkFileSystem() throws IOException {
        Path existing = root.toAbsolutePath();
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        String type;
        try {
            type = Files.getFileStore(existing).type();
        } catch (IOException e) {
            // Inside a chroot there may be no mount table to ask.
            return;
        }
        if (isNetwork(type)) {
            throw new FabtallyException(root + " is on a network file system (" + type + "), where locks and mapped"
                    + " files cannot be trusted, and which may depend on the very fabric. Choose a directory on a"
                    + " local disk with --data.");
        }
    }

    public static boolean isNetwork(String fileSystemType) {
        return NETWORK_FILE_SYSTEM.matcher(fileSystemType).matches();
    }

    /** Makes the unfinished history the directory's own. */
    public void finish() throws IOException {
        Disk.write(format(), "fabtally data " + VERSION + "\n");
        Disk.rename(unfinishedHistory(), history());
    }
}
