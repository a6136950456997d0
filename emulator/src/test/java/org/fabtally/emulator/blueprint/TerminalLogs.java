package org.fabtally.emulator.blueprint;

import java.util.List;

/** A command's output as it ends up when saved from a terminal. */
final class TerminalLogs {
    private TerminalLogs() {}

    static List<String> of(String output) {
        String prompt = "\u001b]0;root@head:~\u0007\u001b[?2004h\u001b[01;32m[root@head ~]\u001b[00m# ";
        String session = "Script started on Monday\n[1]+  Done   sleep 1\n" + prompt + "ibnetdiscover\n\u001b[?2004l"
                + output + prompt + "exit\n";
        return List.of(
                session.replace("\n", "\r\n"),
                session.replace("\t", "        ").replace("\n", "   \n"),
                session.replace("\t", ""),
                session.replace("\n", "\n\n  "),
                session + session);
    }
}
