package org.fabtally.agent.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.client.Credentials;
import org.fabtally.agent.client.RemoteClient;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ExtendWith(NoLeakedBuffers.class)
class SecurityTest implements Api {
    private final HttpServer server = new HttpServer(this);
    private final Map<Setting, String> flags = new EnumMap<>(Setting.class);
    private final List<String> warnings = new ArrayList<>();
    private Path folder;
    private int port;

    @Override
    public Optional<Endpoint> endpoint(String name) {
        return Optional.of(new Endpoint((parameters, answer) -> {}, name.equals("control")))
                .filter(endpoint -> name.matches("read|control"));
    }

    @Override
    public Optional<String> trouble() {
        return Optional.of("The disk /secret is full.");
    }

    @BeforeEach
    void listen(@TempDir Path temporary) throws IOException {
        folder = temporary;
        port = server.serveNetwork("127.0.0.1", 0, List.of());
        server.mount(Mount.at("/page", (call, reply) -> {}).needs(Access.OPEN));
        server.mount(Mount.at("/metrics", (call, reply) -> {}));
        server.mount(
                Mount.at("/journal", (call, reply) -> reply.body("text/plain").write('j'))
                        .needs(Access.CONTROL));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest(name = "tokens [{0}], shown [{1}]")
    @CsvSource({
        "'',           '',    200, 403",
        "'',           boss,  200, 403",
        "control,      '',    200, 401",
        "control,      bos,   200, 401",
        "control,      boss,  200, 200",
        "control,      next,  200, 200",
        "control read, '',    401, 401",
        "control read, bosss, 401, 401",
        "control read, guest, 200, 403",
        "control read, boss,  200, 200",
        "read,         guest, 200, 403",
    })
    void eachTokenOpensWhatItShould(String set, String shown, int reading, int control) throws IOException {
        if (set.contains("control")) {
            give(Setting.TOKEN_FILE, "\uFEFF# ours\r\n boss \r\n\r\nnext");
        }
        if (set.contains("read")) {
            give(Setting.READ_TOKEN_FILE, "guest\n");
        }
        secure();
        String header = "Authorization: bearer " + shown;

        assertThat(Fetched.post(port, "/page", "", header).status()).isEqualTo(200);
        assertThat(Fetched.post(port, "/metrics", "", header).status()).isEqualTo(reading);
        assertThat(Fetched.post(port, "/api/v1/read", "", header).status()).isEqualTo(reading);
        assertThat(Fetched.post(port, "/journal", "", header).status()).isEqualTo(control);
        assertThat(Fetched.post(port, "/api/v1/control", "", header).status()).isEqualTo(control);
        assertThat(Fetched.get(port, "/healthz", header).text().contains("/secret"))
                .isEqualTo(reading == 200);
        assertThat(Fetched.get(port, "/api/v1/access", header).text())
                .contains("\"read\":" + (reading == 200), "\"control\":" + (control == 200));
    }

    @Test
    void aTokenMayUseAnyNameButNotComeFromAnotherSite() throws IOException {
        give(Setting.TOKEN_FILE, "boss");
        secure();
        String token = "Authorization: Bearer boss";

        assertThat(Fetched.post(port, "/api/v1/control", "", token, "Host: alias.example")
                        .status())
                .isEqualTo(200);
        assertThat(Fetched.post(port, "/api/v1/control", "", token, "Origin: http://other.example")
                        .status())
                .isEqualTo(403);
        assertThat(Fetched.get(port, "/api/v1/control", token).status()).isEqualTo(405);
        assertThat(warnings).anyMatch(warning -> warning.contains("short enough to guess"));
    }

    @Test
    void badTokenFilesAreRefusedWithoutShowingThem() throws IOException {
        give(Setting.TOKEN_FILE, "# nothing\n");
        assertThatThrownBy(this::secure).hasMessageContaining("holds no token");
        give(Setting.TOKEN_FILE, "\ntoken = hunter2\n");
        assertThatThrownBy(this::secure).hasMessageContaining("line 2").hasMessageNotContaining("hunter2");
        give(Setting.TOKEN_FILE, "same");
        give(Setting.READ_TOKEN_FILE, "same");
        assertThatThrownBy(this::secure).hasMessageContaining("share a token");
    }

    @Test
    void tlsServesThoseWhoTrustItsCertificate() throws Exception {
        give(Setting.TOKEN_FILE, "boss");
        makeCertificate("agent");
        makeCertificate("other");
        flags.put(Setting.TLS_CERTIFICATE, folder.resolve("agent.crt").toString());
        flags.put(Setting.TLS_KEY, folder.resolve("other.key").toString());
        assertThatThrownBy(this::secure).hasMessageContaining("does not belong");
        flags.put(Setting.TLS_KEY, folder.resolve("agent.key").toString());
        secure();

        flags.put(Setting.TLS_CA, folder.resolve("agent.crt").toString());
        assertThat(journal("https")).isEqualTo("j");
        assertThatThrownBy(() -> journal("http")).hasMessageContaining("https://");
        flags.put(Setting.TLS_CA, folder.resolve("other.crt").toString());
        assertThatThrownBy(() -> journal("https")).hasMessageContaining("--tls-ca");
    }

    private String journal(String scheme) throws IOException {
        try (InputStream in = new RemoteClient(scheme + "://127.0.0.1:" + port, Credentials.of(settings()))
                .open("/journal", new Parameters(), Duration.ofMinutes(1))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private void makeCertificate(String name) {
        String command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=NAME"
                + " -addext subjectAltName=IP:127.0.0.1 -keyout NAME.key -out NAME.crt";
        PeerProcess.run(Peers.command(command.replace("NAME", name).split(" ", -1))
                        .directory(folder.toFile()))
                .successfulOut();
    }

    private void give(Setting setting, String text) throws IOException {
        flags.put(
                setting, Files.writeString(folder.resolve(setting.key()), text).toString());
    }

    private Settings settings() {
        return Settings.withoutFile(Site.of(null, null, Map.of()), flags);
    }

    private void secure() {
        server.secure(Security.of(settings(), warnings::add));
    }
}
