package org.fabtally.emulator.blueprint;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.emulator.blueprint.NodePlan.Product;
import org.fabtally.model.LinkRate;
import org.fabtally.model.NodeType;
import org.fabtally.model.Speed;
import org.jspecify.annotations.Nullable;

/**
 * The format that ibnetdiscover prints and ibsim reads: a line for a node, then a line for each of its cables. No
 * white space is relied on, because terminals lose tabs. Lines of no known shape are prompts and headings.
 */
final class RecordFormat {
    private static final String HEX = "(?:0x)?(\\p{XDigit}{1,16})";
    private static final String PORT = "\\[\\s*(\\d{1,5})\\s*](?:\\s*\\[ext\\s*\\d+])?(?:\\s*\\(" + HEX + "\\))?";
    private static final Pattern INITIATED = pattern("Initiated from node\\s*" + HEX + "\\s*port\\s*" + HEX);
    private static final Pattern SETTING = pattern("(vendid|devid|sysimgguid|switchguid|caguid|rtguid)\\s*=\\s*" + HEX
            + "(?:\\(" + HEX + "\\))?(?![.,]?\\w).*");
    private static final Pattern NODE = pattern("(Switch|Ca|Hca|Rt)\\s*(\\d{1,5})\\s*\"([^\"]+)\"(.*)");
    private static final Pattern CABLE = pattern(PORT + "\\s*\"([^\"]+)\"\\s*" + PORT + "(.*)");
    private static final Pattern MEANT_AS_RECORD =
            pattern("(switch|ca|rt)guid\\s*=.*|\\[\\d+]\\s*[\"(\\[].*|(Switch|Ca|Hca|Rt)\\s*\\d+\\s*\".*");
    private static final Pattern ID_WITH_GUID = pattern("([SHR])-(\\p{XDigit}{16})");
    private static final Pattern LID = pattern("lid\\s*(\\d{1,6})(?:\\s*lmc\\s*(\\d))?");
    private static final Pattern RATE = pattern("(?<![\\w.])(\\d{1,2})x\\s?(\\w*DR\\w*|\\?+)");
    private static final Pattern IBSIM_OPTION = pattern("\\b([wse])=(\\d{1,2})\\b");

    private final Draft draft;
    private final Map<String, Long> settings = new HashMap<>();
    private Draft.@Nullable Node current;

    /** The rest of a line, split around the quoted description, which may itself hold anything. */
    private record Comment(String before, @Nullable String description, String after) {
        static Comment of(String rest) {
            int open = rest.indexOf('"');
            int close = rest.lastIndexOf('"');
            return close > open
                    ? new Comment(rest.substring(0, open), rest.substring(open + 1, close), rest.substring(close + 1))
                    : new Comment(rest, null, rest);
        }
    }

    RecordFormat(Draft draft) {
        this.draft = draft;
    }

    /** Returns whether the line was of this format. */
    boolean read(String line) {
        Matcher match = CABLE.matcher(line);
        if (match.matches()) {
            readCable(match);
        } else if (match.usePattern(SETTING).matches()) {
            String key = match.group(1).toLowerCase(Locale.ROOT);
            boolean isNodeGuid = key.endsWith("guid") && !key.equals("sysimgguid");
            settings.put(isNodeGuid ? "guid" : key, hex(match.group(2)));
            if (isNodeGuid) {
                settings.put("portguid", hex(match.group(3)));
            }
        } else if (match.usePattern(NODE).matches()) {
            readNode(match);
        } else if (match.usePattern(INITIATED).reset().find()) {
            draft.initiatedFrom(hex(match.group(1)), hex(match.group(2)));
        } else if (MEANT_AS_RECORD.matcher(line).matches()) {
            throw draft.damaged(line);
        } else {
            return false;
        }
        return true;
    }

    private void readNode(Matcher match) {
        Draft.Node node = node(match.group(3));
        NodeType type = typeOf(match.group(1));
        draft.describe(node, type);
        draft.port(node, Integer.parseInt(match.group(2)));
        if (node.guid == 0) {
            node.guid = setting("guid");
        }
        node.systemGuid = setting("sysimgguid");
        Product usual = Product.usualFor(type);
        node.product = new Product(
                settings.containsKey("vendid") ? (int) setting("vendid") : usual.vendorId(),
                settings.containsKey("devid") ? (int) setting("devid") : usual.deviceId());
        Comment comment = Comment.of(match.group(4));
        if (comment.description() != null) {
            node.description = comment.description();
        }
        if (type == NodeType.SWITCH) {
            node.enhancedPort0 = comment.after().toLowerCase(Locale.ROOT).contains("enhanced");
            readAddress(node, 0, setting("portguid"), comment.after());
        }
        settings.clear();
        current = node;
    }

    private void readCable(Matcher match) {
        Draft.Node node = current;
        if (node == null) {
            throw draft.refuse("a cable comes before any Switch, Ca or Rt line");
        }
        Draft.End near = draft.port(node, Integer.parseInt(match.group(1)));
        Draft.End far = draft.port(node(match.group(3)), Integer.parseInt(match.group(4)));
        Comment comment = Comment.of(match.group(6));
        if (node.type != NodeType.SWITCH) {
            readAddress(node, near.port(), hex(match.group(2)), comment.before());
        }
        if (!far.node().described && far.node().type != null && comment.description() != null) {
            far.node().description = comment.description();
            int lidPort = far.node().type == NodeType.SWITCH ? 0 : far.port();
            readAddress(far.node(), lidPort, hex(match.group(5)), comment.after());
        }
        draft.cable(near, far, rate(comment));
    }

    private LinkRate rate(Comment comment) {
        Matcher printed = RATE.matcher(comment.after());
        if (printed.find()) {
            return draft.rate(Integer.parseInt(printed.group(1)), printed.group(2));
        }
        Map<String, Integer> options = new HashMap<>();
        for (Matcher option = IBSIM_OPTION.matcher(comment.before()); option.find(); ) {
            options.put(option.group(1).toLowerCase(Locale.ROOT), Integer.parseInt(option.group(2)));
        }
        if (options.isEmpty()) {
            return LinkRate.UNKNOWN;
        }
        // ibsim takes masks in PortInfo's codes, but its examples give 1, 4 or 12 lanes. Only 4 means two things.
        int widths = options.getOrDefault("w", 4);
        int width = widths == 1 ? 1 : widths == 16 || widths == 17 ? 2 : (widths & 8) != 0 ? 12 : 4;
        int extended = options.getOrDefault("e", 0);
        int base = options.getOrDefault("s", 1);
        Speed speed = extended >= 8 ? Speed.NDR : extended >= 4 ? Speed.HDR : extended >= 2 ? Speed.EDR : Speed.FDR;
        if (extended == 0) {
            speed = base >= 4 ? Speed.QDR : base >= 2 ? Speed.DDR : Speed.SDR;
        }
        return new LinkRate(width, speed);
    }

    private Draft.Node node(String id) {
        Matcher match = ID_WITH_GUID.matcher(id);
        if (!match.matches()) {
            return draft.node(id);
        }
        long guid = hex(match.group(2));
        Draft.Node node = draft.node(match.group(1).toUpperCase(Locale.ROOT) + "-%016x".formatted(guid));
        node.guid = guid;
        if (node.type == null) {
            node.type = typeOf(match.group(1));
        }
        return node;
    }

    private static void readAddress(Draft.Node node, int port, long portGuid, String text) {
        Matcher match = LID.matcher(text);
        boolean found = match.find();
        int lmc = found && match.group(2) != null ? Integer.parseInt(match.group(2)) : 0;
        node.address(port, portGuid, found ? Integer.parseInt(match.group(1)) : 0, Math.min(lmc, 7));
    }

    private long setting(String key) {
        return settings.getOrDefault(key, 0L);
    }

    static NodeType typeOf(String word) {
        return switch (Character.toUpperCase(word.charAt(0))) {
            case 'S' -> NodeType.SWITCH;
            case 'R' -> NodeType.ROUTER;
            default -> NodeType.ADAPTER;
        };
    }

    private static long hex(@Nullable String digits) {
        return digits == null ? 0 : Long.parseUnsignedLong(digits, 16);
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }
}
