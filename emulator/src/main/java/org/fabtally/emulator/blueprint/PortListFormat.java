package org.fabtally.emulator.blueprint;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.emulator.blueprint.NodePlan.Product;
import org.fabtally.model.NodeType;

/**
 * What {@code ibnetdiscover -p} prints: a line for each port. It gives port GUIDs only, so each port of an adapter
 * becomes a node with that GUID.
 */
final class PortListFormat {
    private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.DOTALL;
    private static final String END = "(CA|SW|RT)\\s*(\\d{1,6})\\s+(\\d{1,5})\\s+0x(\\p{XDigit}{1,16})";
    private static final Pattern START = Pattern.compile(END + "(.*)", FLAGS);
    private static final Pattern MEANT_AS_PORT = Pattern.compile("(CA|SW|RT)\\s*\\d+\\s+\\d+\\s+\\d");
    private static final String RATE = "\\s+(\\d{1,2}|\\?+)x?\\s*(\\w+|\\?+)";
    private static final Pattern LINKED =
            Pattern.compile(RATE + "\\s*-\\s*" + END + "\\s*\\(\\s*'(.*?)'\\s*-\\s*'(.*)'\\s*\\).*", FLAGS);
    private static final Pattern UNLINKED = Pattern.compile("\\s[^'(-]*'(.*)'.*", FLAGS);

    /** QLogic, SilverStorm and Voltaire. Mellanox has too many GUID prefixes to list, so it gets all the others. */
    private static final Set<Integer> OTHER_VENDORS = Set.of(0x001175, 0x00066A, 0x0008F1);

    private final Draft draft;

    PortListFormat(Draft draft) {
        this.draft = draft;
    }

    /** Returns whether the line was of this format. */
    boolean read(String line) {
        Matcher start = START.matcher(line);
        if (!start.matches()) {
            if (MEANT_AS_PORT.matcher(line).lookingAt()) {
                throw draft.damaged(line);
            }
            return false;
        }
        Matcher rest = LINKED.matcher(start.group(5));
        if (rest.matches()) {
            Draft.End near = end(start, 1, rest.group(7));
            draft.describe(near.node(), RecordFormat.typeOf(start.group(1)));
            boolean widthKnown = !rest.group(1).startsWith("?");
            int width = widthKnown ? Integer.parseInt(rest.group(1)) : 4;
            draft.cable(near, end(rest, 3, rest.group(8)), draft.rate(width, rest.group(2)));
        } else if (rest.usePattern(UNLINKED).matches()) {
            draft.describe(end(start, 1, rest.group(1)).node(), RecordFormat.typeOf(start.group(1)));
        } else {
            throw draft.damaged(line);
        }
        return true;
    }

    private Draft.End end(Matcher match, int firstGroup, String description) {
        NodeType type = RecordFormat.typeOf(match.group(firstGroup));
        int port = Integer.parseInt(match.group(firstGroup + 2));
        long guid = Long.parseUnsignedLong(match.group(firstGroup + 3), 16);
        Draft.Node node = draft.node("0x" + Long.toHexString(guid));
        if (node.type == null) {
            int prefix = (int) (guid >>> 40);
            node.product = OTHER_VENDORS.contains(prefix) ? new Product(prefix, 0) : Product.usualFor(type);
            node.type = type;
            node.guid = guid;
            node.description = description;
        }
        node.address(type == NodeType.SWITCH ? 0 : port, guid, Integer.parseInt(match.group(firstGroup + 1)), 0);
        return draft.port(node, port);
    }
}
