package io.github.flinkverify.maven.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.internal.fork.wire.ForkMessage;
import io.github.flinkverify.maven.jvm.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsTest {
  @Test
  void secretsAreKnownByTheirNamesOrByTheirPlaceInAValue(@TempDir Path classes) throws IOException {
    Files.writeString(
        classes.resolve("junit-platform.properties"),
        "flink-verify.kafka.ssl.key.password = in-file\nflink-verify.depth = standard");
    Map<String, String> properties =
        Map.of(
            "flink-verify.flink.s3.secret-key", "by-name",
            "db.url", "jdbc:postgresql://ann:in-url@localhost/shop?password=in-query&ssl=true",
            "login", "Module required username=\"ann\" password=\"in jaas\";",
            "security.delegation.tokens.enabled", "false",
            "flink-verify.depth", "quick");
    Launch launch =
        new Launch(
            Path.of("java"),
            List.of("-Dtls.keyStorePassword=in-option", "-Xmx1g"),
            List.of(),
            Map.of("API_KEY", "in-environment"),
            Path.of("."),
            new ForkMessage.Start(properties, "WARN", "", List.of()),
            null);
    assertThat(Secrets.of(launch, List.of(classes)))
        .containsExactlyInAnyOrder(
            "by-name", "in-url", "in-query", "in jaas", "in-option", "in-environment", "in-file");
  }
}
