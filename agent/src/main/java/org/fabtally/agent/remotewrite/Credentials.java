package org.fabtally.agent.remotewrite;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.UserText;

/** The files are read for each request, so a secret can be replaced without a restart. No message quotes one. */
record Credentials(String username, Optional<Path> passwordFile, Optional<Path> tokenFile) {
    private static final int LIMIT_BYTES = 16 * 1024;

    static Credentials of(Settings settings) {
        Credentials given = new Credentials(
                settings.text(Setting.REMOTE_WRITE_USERNAME),
                settings.path(Setting.REMOTE_WRITE_PASSWORD_FILE),
                settings.path(Setting.REMOTE_WRITE_TOKEN_FILE));
        if (given.username.isEmpty() != given.passwordFile.isEmpty()) {
            throw new FabtallyException("remote_write.username and remote_write.password_file go together. Set both.");
        }
        if (given.passwordFile.isPresent() && given.tokenFile.isPresent()) {
            throw new FabtallyException("remote_write has both a password_file and a token_file. Keep one.");
        }
        if (given.username.contains(":")) {
            throw new FabtallyException(
                    "remote_write.username cannot hold a colon. The password goes into remote_write.password_file.");
        }
        given.authorization();
        return given;
    }

    /** The value of the header of that name. */
    Optional<String> authorization() {
        return tokenFile
                .map(file -> "Bearer " + secretIn(file, "the remote write token", "[!-~]+"))
                .or(() -> passwordFile.map(file -> {
                    String pair = username + ":" + secretIn(file, "the remote write password", "\\P{Cntrl}+");
                    return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(StandardCharsets.UTF_8));
                }));
    }

    private static String secretIn(Path file, String what, String form) {
        String secret = UserText.readSecret(file, what, LIMIT_BYTES);
        if (!secret.matches(form)) {
            throw new FabtallyException("%s must hold %s on one line, and nothing else.".formatted(file, what));
        }
        return secret;
    }
}
