package org.fabtally.agent.settings;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Optional;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;

/**
 * Where one fabric's settings and data are on this host.
 *
 * @param namedFile the settings file that the user named, if any
 * @param root where {@code etc} and {@code var} are
 */
public record Site(String fabric, @Nullable Path namedFile, Map<String, String> environment, Path root) {
    public Site {
        if (!Names.allow(fabric)) {
            throw new UsageException("%s cannot name a fabric. %s".formatted(Spelling.quote(fabric), Names.ADVICE));
        }
    }

    public static Site of(@Nullable String fabricFlag, @Nullable String configFlag, Map<String, String> environment) {
        Optional<String> fabric = Optional.ofNullable(fabricFlag).or(() -> variable(environment, "FABTALLY_FABRIC"));
        Optional<String> file = Optional.ofNullable(configFlag).or(() -> variable(environment, "FABTALLY_CONFIG"));
        return new Site(fabric.orElse("default"), file.map(Path::of).orElse(null), environment, Path.of("/"));
    }

    /** The settings file in force, if there is one. */
    public Optional<Path> file() {
        return Optional.ofNullable(namedFile).or(() -> Optional.of(systemFile()).filter(Site::isThere));
    }

    public Path systemFile() {
        return root.resolve("etc/fabtally/" + fabric + ".toml");
    }

    Path defaultDataDirectory() {
        if (isThere(systemFile())) {
            return root.resolve("var/lib/fabtally/" + fabric);
        }
        String home = variable(environment, "HOME").orElse(System.getProperty("user.home"));
        return variable(environment, "XDG_STATE_HOME")
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElse(Path.of(home, ".local", "state"))
                .resolve("fabtally/" + fabric);
    }

    /** A file that cannot be looked at must not pass for absent: the command would turn to another history. */
    private static boolean isThere(Path file) {
        try {
            Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            return true;
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw new FabtallyException(
                    ("Cannot tell whether there is a settings file %s: %s. Let this user read %s, as by joining its"
                                    + " group, or name other settings and data with --config and --data.")
                            .formatted(
                                    file,
                                    e instanceof AccessDeniedException ? "permission denied" : e.getMessage(),
                                    file.getParent()),
                    e);
        }
    }

    /** An empty variable counts as unset. */
    static Optional<String> variable(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }

    /** The environment may hold an M_Key. */
    @Override
    public String toString() {
        return fabric;
    }
}
