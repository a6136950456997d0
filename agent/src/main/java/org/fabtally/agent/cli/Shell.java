package org.fabtally.agent.cli;

/** Words for commands that are printed to be pasted. */
final class Shell {
    private Shell() {}

    static String quote(String word) {
        return word.matches("[\\w./:,=@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
