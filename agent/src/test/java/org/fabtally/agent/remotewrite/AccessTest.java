package org.fabtally.agent.remotewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.fabtally.agent.remotewrite.Receiver.Reply;
import org.fabtally.agent.remotewrite.Receiver.Verdict;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.model.FabtallyException;
import org.fabtally.peers.PeerProcess;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Settings, credentials and TLS. */
class AccessTest {
    private static final byte[] NO_SAMPLES = {0};
    private static final String PASSWORD = "changeit";

    @TempDir
    Path folder;

    @Test
    void secretsAreReadForEachRequestHoweverTheyWereSaved() throws IOException {
        try (FakeReceiver receiver = new FakeReceiver()) {
            Path secret = Files.writeString(folder.resolve("secret"), "\uFEFFfirst\r\n\r\n");
            Receiver bearer = new Receiver(load("url = '%s'; token_file = 'secret'".formatted(receiver.url())));
            bearer.post(NO_SAMPLES).join();
            Files.delete(secret);
            assertThat(bearer.post(NO_SAMPLES).join().verdict()).isEqualTo(Verdict.TRY_AGAIN);
            Files.writeString(secret, "second\n", StandardCharsets.UTF_16);
            bearer.post(NO_SAMPLES).join();
            post("url = '%s'; username = 'me'; password_file = 'secret'".formatted(receiver.url()));

            assertThat(receiver.requests())
                    .extracting(request -> request.headers().getFirst("Authorization"))
                    .containsExactly("Bearer first", "Bearer second", "Basic bWU6c2Vjb25k");
        }
    }

    @Test
    void aPasswordKeepsTheOddCharactersWithinIt() throws IOException {
        Files.writeString(folder.resolve("secret"), "\uFEFFa\u00a0b\u200bc\u00a0\r\n");
        Credentials credentials = new Credentials("me", Optional.of(folder.resolve("secret")), Optional.empty());
        byte[] pair = "me:a\u00a0b\u200bc".getBytes(StandardCharsets.UTF_8);
        assertThat(credentials.authorization())
                .contains("Basic " + Base64.getEncoder().encodeToString(pair));
    }

    @Test
    void tlsChecksTheReceiverAndShowsAClientCertificate() throws IOException, GeneralSecurityException {
        KeyStore keys = selfSigned();
        writePem("cert.pem", "CERTIFICATE", keys.getCertificate("it").getEncoded());
        writePem(
                "key.pem",
                "PRIVATE KEY",
                keys.getKey("it", PASSWORD.toCharArray()).getEncoded());
        try (FakeReceiver receiver = new FakeReceiver(demandingCertificate(keys))) {
            String url = "url = '%s'".formatted(receiver.url());
            String both = "; ca_file = 'cert.pem'; cert_file = 'cert.pem'; key_file = 'key.pem'";

            assertThat(post(url).reason()).contains("TLS failed", "ca_file");
            assertThat(post(url + "; ca_file = 'cert.pem'").verdict()).isEqualTo(Verdict.TRY_AGAIN);
            assertThat(post(url.replace("127.0.0.1", "localhost") + both).verdict())
                    .isEqualTo(Verdict.TRY_AGAIN);
            assertThat(receiver.requests()).isEmpty();
            assertThat(post(url + both).verdict()).isEqualTo(Verdict.TAKEN);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            url = 'metrics:8428'                                   | whole http or https URL
            url = 'ftp://m/write'                                  | whole http or https URL
            url = 'http://m:99999/'                                | whole http or https URL
            url = 'http://me:hunter2@m/write'                      | password_file
            url = 'http://m'; labels = ['guid=1']                  | label guid
            url = 'http://m'; labels = ['fabric=a']                | remote_write.fabric
            url = 'http://m'; labels = ['a=1', 'a=2']              | label a
            url = 'http://m'; labels = ['my-site=a']               | name=value
            url = 'http://m'; labels = ['site=']                   | name=value
            url = 'http://m'; headers = ['content-type: a']        | cannot set content-type
            url = 'http://m'; headers = ['Accept-Encoding: gzip']  | cannot set Accept-Encoding
            url = 'http://m'; headers = ['Authorization: hunter2'] | token_file
            url = 'http://m'; headers = ['hunter2']                | a name, a colon
            url = 'http://m'; username = 'me'                      | go together
            url = 'http://m'; token_file = 'absent'                | no such file
            url = 'http://m'; token_file = 'lines'                 | on one line
            url = 'http://m'; ca_file = 'lines'                    | in the clear
            url = 'https://m'; ca_file = 'lines'                   | PEM
            url = 'https://m'; key_file = 'lines'                  | go together
            url = 'https://m'; cert_file = 'lines'; key_file = 'lines' | PEM
            url = 'http://m'; from = 'a while ago'                 | remote_write.from
            """)
    void aMistakeIsRefusedWithItsRemedyAndNoSecret(String lines, String remedy) throws IOException {
        Files.writeString(folder.resolve("lines"), "hunter2\nhunter2\n");
        assertThatThrownBy(() -> load(lines))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContaining(remedy)
                .hasMessageNotContaining("hunter2");
    }

    private Reply post(String lines) throws IOException {
        return new Receiver(load(lines)).post(NO_SAMPLES).join();
    }

    private WriteSettings load(String lines) throws IOException {
        Path file = Files.writeString(folder.resolve("fabtally.toml"), "[remote_write]\n" + lines.replace(';', '\n'));
        return WriteSettings.of(Settings.load(new Site("default", file, Map.of(), folder), Map.of()))
                .orElseThrow();
    }

    private KeyStore selfSigned() throws IOException, GeneralSecurityException {
        Path store = folder.resolve("keys.p12");
        ProcessBuilder keytool = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/keytool",
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD);
        for (String word : "-genkeypair -alias it -keyalg EC -dname CN=it -ext san=ip:127.0.0.1".split(" ", -1)) {
            keytool.command().add(word);
        }
        PeerProcess.run(keytool).successfulOut();
        return KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    }

    private void writePem(String name, String kind, byte[] content) throws IOException {
        Files.writeString(
                folder.resolve(name),
                "\uFEFFBag Attributes\r\n-----BEGIN %s-----\r\n%s\r\n-----END %s-----\r\n"
                        .formatted(kind, Base64.getMimeEncoder().encodeToString(content), kind));
    }

    private static HttpsServer demandingCertificate(KeyStore keys) throws IOException, GeneralSecurityException {
        KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
        own.init(keys, PASSWORD.toCharArray());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(keys);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(context) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters demands = context.getDefaultSSLParameters();
                demands.setNeedClientAuth(true);
                parameters.setSSLParameters(demands);
            }
        });
        return server;
    }
}
