package org.fabtally.agent.api;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Messages name options as a command's user types them. A caller of the API knows them as parameters. */
public final class ParameterNames {
    /** Quoted text is a user's own, or a whole command. Some options exist only on a command line. */
    private static final Pattern MENTION = Pattern.compile("(?<!\\w)'[^']*'"
            + "|--(?:server|token-file|data|fabric)\\b"
            + "|--(values|format|list) (?!cannot\\b)([a-z]+)"
            + "|(?<![\\w/-])--([a-z]+(?:-[a-z]+)*)");

    private static final int VALUED = 1;
    private static final int VALUE = 2;
    private static final int NAME = 3;

    private ParameterNames() {}

    /** Turns "--limit cannot be" into "The parameter 'limit' cannot be", and "--format csv" into "format=csv". */
    public static String in(String message) {
        return MENTION.matcher(message).replaceAll(mention -> Matcher.quoteReplacement(reworded(mention)));
    }

    private static String reworded(MatchResult mention) {
        if (mention.group(VALUED) != null) {
            return mention.group(VALUED) + "=" + mention.group(VALUE);
        }
        if (mention.group(NAME) == null) {
            return mention.group();
        }
        return (mention.start() == 0 ? "The parameter '" : "'") + mention.group(NAME) + "'";
    }
}
