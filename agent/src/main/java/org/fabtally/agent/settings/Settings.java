package org.fabtally.agent.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.fabtally.agent.text.Durations;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;

/** The settings in force, all checked: a flag beats the environment, which beats the file. */
public final class Settings {
    /** Where a value came from, weakest first. */
    public enum Origin {
        DEFAULT,
        /** Taken over from another program's file. */
        ADOPTED,
        FILE,
        ENVIRONMENT,
        FLAG
    }

    private final Site site;
    private final Map<Setting, String> texts = new EnumMap<>(Setting.class);
    private final Map<Setting, Origin> origins = new EnumMap<>(Setting.class);
    private final List<Adoption> adoptions = new ArrayList<>();
    private boolean readsFile;
    private @Nullable SettingsFile fileRead;
    private Map<String, List<String>> groups = Map.of();

    private Settings(Site site) {
        this.site = site;
    }

    public static Settings load(Site site, Map<Setting, String> flags) {
        Settings settings = withoutForeignFiles(site, flags);
        for (ForeignFile foreign : ForeignFile.values()) {
            settings.path(foreign.namedBy())
                    .map(file -> foreign.read(file, settings))
                    .ifPresent(settings::adopt);
        }
        return settings;
    }

    /** Enough to find the data directory, for a user who may not read those files. */
    public static Settings withoutForeignFiles(Site site, Map<Setting, String> flags) {
        Settings settings = withoutFile(site, flags);
        settings.readsFile = true;
        site.file().ifPresent(settings::takeFile);
        return settings;
    }

    public static Settings withoutFile(Site site, Map<Setting, String> flags) {
        Settings settings = new Settings(site);
        flags.forEach((setting, text) -> {
            if (!settings.take(setting, text, Origin.FLAG)) {
                throw new UsageException(Mistakes.badValue(setting.key(), setting, text));
            }
        });
        for (Setting setting : Setting.values()) {
            Optional<String> text = Site.variable(site.environment(), setting.variable());
            if (text.isPresent() && !settings.take(setting, text.get(), Origin.ENVIRONMENT)) {
                throw new FabtallyException(Mistakes.badValue(setting.variable(), setting, text.get()));
            }
        }
        return settings;
    }

    /** With the same flags and variables, and the file as it is now. */
    public Settings readAgain() {
        Map<Setting, String> flags = new EnumMap<>(texts);
        flags.keySet().removeIf(setting -> origin(setting) != Origin.FLAG);
        if (fileRead != null && site.file().isEmpty()) {
            throw new FabtallyException(site.systemFile() + " is gone. Put it back.");
        }
        return readsFile ? load(site, flags) : withoutFile(site, flags);
    }

    /** The newer settings' groups and their chosen values, with the rest as they are here. */
    public Settings taking(Settings newer, Predicate<Setting> chosen) {
        Settings mixed = new Settings(site);
        mixed.readsFile = readsFile;
        mixed.fileRead = newer.fileRead;
        mixed.adoptions.addAll(newer.adoptions);
        mixed.groups = newer.groups;
        for (Setting setting : Setting.values()) {
            Settings giver = chosen.test(setting) ? newer : this;
            mixed.texts.put(setting, giver.text(setting));
            mixed.origins.put(setting, giver.origin(setting));
        }
        return mixed;
    }

    /** The key, its value and who gave that, for a message about settings that contradict each other. */
    String describe(Setting setting) {
        String from = switch (origin(setting)) {
            case DEFAULT -> "the default";
            case ADOPTED ->
                adoptions.stream()
                        .filter(adoption -> adoption.values().containsKey(setting))
                        .findFirst()
                        .orElseThrow()
                        .placeOf(setting);
            case FILE -> Objects.requireNonNull(fileRead).placeOf(setting.key());
            case ENVIRONMENT -> setting.variable();
            case FLAG -> "a flag";
        };
        return "%s = %s (%s)".formatted(setting.key(), shown(setting), from);
    }

    /** The site's groups of ports: selectors by name. */
    public Map<String, List<String>> groups() {
        return groups;
    }

    public List<Adoption> adoptions() {
        return List.copyOf(adoptions);
    }

    /** By name, in any letter case. */
    public Map<String, VirtualFabric> virtualFabrics() {
        return fileRead == null ? Map.of() : VirtualFabric.allIn(fileRead);
    }

    public Site site() {
        return site;
    }

    public Origin origin(Setting setting) {
        return origins.getOrDefault(setting, Origin.DEFAULT);
    }

    /** Whether anyone gave it, as opposed to its default. */
    public boolean isSet(Setting setting) {
        return origin(setting) != Origin.DEFAULT;
    }

    /** The value for people to see: never a secret. Empty when there is none. */
    public String shown(Setting setting) {
        if (setting.isSecret()) {
            return isSet(setting) ? "(hidden)" : "";
        }
        return setting == Setting.DATA ? dataDirectory().toString() : text(setting);
    }

    public Path dataDirectory() {
        return path(Setting.DATA).orElseGet(site::defaultDataDirectory).toAbsolutePath();
    }

    /** Empty for {@code off}. */
    public Optional<ListenAddress> listenAddress() {
        return ListenAddress.parse(text(Setting.LISTEN));
    }

    /** Empty when there is no value. */
    public String text(Setting setting) {
        return texts.getOrDefault(setting, setting.byDefault());
    }

    /** A relative path in the file starts from the file's directory. */
    public Optional<Path> path(Setting setting) {
        if (!isSet(setting)) {
            return Optional.empty();
        }
        return Optional.of(
                origin(setting) == Origin.FILE
                        ? site.file().orElseThrow().resolveSibling(text(setting))
                        : Path.of(text(setting)));
    }

    public boolean isOn(Setting setting) {
        return Kind.isYes(text(setting));
    }

    public long number(Setting setting) {
        return Kind.integer(text(setting)).orElseThrow().longValue();
    }

    public int integer(Setting setting) {
        return Math.toIntExact(number(setting));
    }

    public double share(Setting setting) {
        return Double.parseDouble(text(setting));
    }

    /** Empty for {@code auto}. */
    public Optional<Long> bytes(Setting setting) {
        return Kind.bytes(text(setting));
    }

    public Duration duration(Setting setting) {
        return Durations.parse(text(setting)).orElseThrow();
    }

    public <E extends Enum<E>> E choice(Setting setting, Class<E> choices) {
        return Enum.valueOf(choices, text(setting).toUpperCase(Locale.ROOT));
    }

    private void takeFile(Path path) {
        SettingsFile file = new SettingsFile(path);
        fileRead = file;
        groups = GroupTable.of(file);
        file.values().forEach((key, text) -> {
            if (GroupTable.holds(key)) {
                return;
            }
            Setting setting = Setting.withKey(key)
                    .orElseThrow(() -> new FabtallyException(file.placeOf(key) + ": " + Mistakes.unknownKey(key)));
            boolean leftUnset = text.isEmpty() && setting.byDefault().isEmpty();
            if (!leftUnset && !take(setting, text, Origin.FILE)) {
                throw new FabtallyException(file.placeOf(key) + ": " + Mistakes.badValue(key, setting, text));
            }
        });
    }

    private void adopt(Adoption adoption) {
        adoptions.add(adoption);
        groups = GroupTable.over(adoption.groups(), groups);
        adoption.values().forEach((setting, value) -> {
            if (!take(setting, value.text(), Origin.ADOPTED)) {
                throw new FabtallyException(
                        adoption.placeOf(setting) + ": " + Mistakes.badValue(setting.key(), setting, value.text()));
            }
        });
    }

    /** Returns false for a bad value, even one that a stronger origin overrides. */
    private boolean take(Setting setting, String text, Origin origin) {
        if (!setting.kind().accepts().test(text.strip())) {
            return false;
        }
        if (origin.compareTo(origin(setting)) > 0) {
            texts.put(setting, text.strip());
            origins.put(setting, origin);
        }
        return true;
    }
}
