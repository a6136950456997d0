package org.fabtally.emulator.blueprint;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.Printable;
import org.fabtally.model.text.UserText;
import org.tukaani.xz.XZInputStream;

/** Makes a blueprint from what a user gives to {@code --emulate}. */
public final class Blueprints {
    /** Unpacked. The largest subnet prints about 40 MB. */
    static final int FILE_BYTES_MAX = 128 << 20;

    private static final String WHAT = "the topology file";
    private static final int XZ_MEMORY_KIB_MAX = 128 << 10;
    private static final int LINE_CHARS_MAX = 1000;
    private static final Pattern OMNI_PATH = Pattern.compile("(?is)\\s*omni[-_]?path\\s*:\\s*(.*)");
    private static final Pattern FAT_TREE = Pattern.compile("(?is)\\s*fat[-_]?tree\\s*:(.*)");
    private static final Pattern RADIX_AND_PODS = Pattern.compile("(\\d{1,9})(?:\\s*:\\s*(\\d{1,9}))?");

    /** Colours and cursor moves, window titles, other escapes, then stray control characters. */
    private static final Pattern TERMINAL_CODES = Pattern.compile(
            "\\e\\[[0-?]*[ -/]*[@-~]|\\e][^\\a\\e]*(?:\\a|\\e\\\\)|\\e[ -/]*[0-~]|[\\x00-\\x08\\x0b-\\x1f\\x7f]");

    private Blueprints() {}

    /**
     * Takes {@code fat-tree:RADIX}, {@code fat-tree:RADIX:PODS} or a file: ibnetdiscover's output or ibsim's input, perhaps
     * in xz or gzip. After {@code omni-path:} each gives an Omni-Path fabric, as opareport's XML always does.
     */
    public static Blueprint load(String spec) {
        return load(spec, Path.of(""));
    }

    /** @param folder where a relative file name starts */
    public static Blueprint load(String spec, Path folder) {
        Matcher omniPath = OMNI_PATH.matcher(spec);
        return omniPath.matches()
                ? load(omniPath.group(1), folder, "hfi1_0").asOmniPath()
                : load(spec, folder, "HCA-1");
    }

    private static Blueprint load(String spec, Path folder, String adapterName) {
        Matcher fatTree = FAT_TREE.matcher(spec);
        if (fatTree.matches()) {
            return fatTree(fatTree.group(1).strip(), adapterName);
        }
        try {
            if (spec.isBlank()) {
                throw new InvalidPathException(spec, "blank");
            }
            return read(folder.resolve(spec));
        } catch (InvalidPathException e) {
            throw new FabtallyException(
                    "Cannot emulate '%s': give a topology file or fat-tree:RADIX.".formatted(Printable.of(spec)), e);
        }
    }

    public static Blueprint fatTree(int radix) {
        return load("fat-tree:" + radix);
    }

    private static Blueprint fatTree(String size, String adapterName) {
        Matcher numbers = RADIX_AND_PODS.matcher(size);
        int radix = numbers.matches() ? Integer.parseInt(numbers.group(1)) : 0;
        if (radix < 2 || radix > FatTree.RADIX_MAX || radix % 2 != 0) {
            throw new FabtallyException(
                    "Cannot emulate fat-tree:%s: the radix must be an even number from 2 to %d, the most that one subnet has LIDs for."
                            .formatted(Printable.of(size), FatTree.RADIX_MAX));
        }
        int pods = numbers.group(2) == null ? radix : Integer.parseInt(numbers.group(2));
        if (pods < 1 || pods > radix) {
            throw new FabtallyException("Cannot emulate fat-tree:%s: give 1 to %d pods, as many as a switch has ports."
                    .formatted(Printable.of(size), radix));
        }
        return FatTree.of(radix, pods, adapterName);
    }

    public static Blueprint read(Path file) {
        try (InputStream raw = new BufferedInputStream(Files.newInputStream(file));
                InputStream in = unpacked(raw)) {
            return parse(UserText.read(in, WHAT + " " + file, FILE_BYTES_MAX), file.toString());
        } catch (EOFException e) {
            throw new FabtallyException(
                    "Cannot read %s %s: the compressed data is cut short. Copy the file again.".formatted(WHAT, file),
                    e);
        } catch (IOException e) {
            throw UserText.cannotRead(file, WHAT, e);
        }
    }

    /** Reads a file's text. Messages call it by the name of its source. */
    public static Blueprint parse(String text, String source) {
        if (OpareportFormat.recognises(text)) {
            return OpareportFormat.parse(withoutTerminalCodes(text), source);
        }
        Draft draft = new Draft(source, "ibnetdiscover");
        RecordFormat records = new RecordFormat(draft);
        PortListFormat portList = new PortListFormat(draft);
        text.lines().forEachOrdered(raw -> {
            draft.nextLine();
            // The start of a longer line still shows whether it is a record.
            String line = asPrinted(raw.substring(0, Math.min(raw.length(), LINE_CHARS_MAX)));
            if ((portList.read(line) || records.read(line)) && raw.length() > LINE_CHARS_MAX) {
                throw draft.refuse("it is longer than the limit of %,d characters".formatted(LINE_CHARS_MAX));
            }
        });
        return draft.finish();
    }

    private static String withoutTerminalCodes(String line) {
        return TERMINAL_CODES.matcher(line).replaceAll("").strip();
    }

    /** A line that still has a plain quote was left alone by whatever mail program it went through. */
    private static String asPrinted(String raw) {
        String line = withoutTerminalCodes(raw);
        if (line.indexOf('"') < 0 && line.indexOf('\'') < 0) {
            line = line.replace('‘', '\'').replace('’', '\'').replace('–', '-');
        }
        return UserText.asTyped(line);
    }

    /** By content, because a file's name often lies. */
    private static InputStream unpacked(InputStream in) throws IOException {
        in.mark(2);
        int magic = in.read() << 8 | in.read();
        in.reset();
        return switch (magic) {
            case 0x1F8B -> new GZIPInputStream(in);
            case 0xFD37 -> new XZInputStream(in, XZ_MEMORY_KIB_MAX);
            default -> in;
        };
    }
}
