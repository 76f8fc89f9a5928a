package shop;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;

/** A Redis and a PostgreSQL of the test's own, on loopback, from the programs on this machine. */
record Servers(URI redis, String jdbcUrl, Process shell) {

  // The shell's input closes when this JVM ends, however it ends, so no server is left behind.
  private static final String SCRIPT =
      """
      set -e
      data=$(mktemp -d /tmp/shop-servers.XXXXXX)
      cd "$data"
      trap 'set +e; kill -INT $redis $postgres; wait; rm -rf "$data"' EXIT
      echo "$PASSWORD" > password
      printf 'bind 127.0.0.1\\nport %s\\nrequirepass %s\\nsave ""\\n' "$REDIS_PORT" "$PASSWORD" > redis.conf
      "$REDIS" ./redis.conf & redis=$!
      "$POSTGRES/initdb" -D db -U shop -A scram-sha-256 --pwfile password --no-sync --no-locale
      "$POSTGRES/postgres" -D db -h 127.0.0.1 -p "$POSTGRES_PORT" -k '' -F & postgres=$!
      read -r nothing || true
      """;

  /**
   * Starts both. Where they are not installed it skips the tests, unless servers.required is set.
   */
  static Servers start() throws IOException {
    Optional<Path> redis = program("redis-server");
    Optional<Path> initdb = program("initdb");
    assumeTrue(
        (redis.isPresent() && initdb.isPresent()) || Boolean.getBoolean("servers.required"),
        "it needs the programs of the packages redis-server and postgresql");
    String password = UUID.randomUUID().toString();
    int redisPort;
    int postgresPort;
    try (ServerSocket one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      redisPort = one.getLocalPort();
      postgresPort = other.getLocalPort();
    }
    List<String> command = new ArrayList<>(List.of("sh", "-c", SCRIPT));
    if (System.getProperty("user.name").equals("root")) {
      // PostgreSQL refuses to run as root.
      command.addAll(0, List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    File log = new File("target/servers.log");
    ProcessBuilder shell =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log);
    shell
        .environment()
        .putAll(
            Map.of(
                "REDIS",
                    redis
                        .orElseThrow(() -> new IOException("redis-server is not installed"))
                        .toString(),
                "POSTGRES",
                    initdb
                        .orElseThrow(() -> new IOException("postgresql is not installed"))
                        .getParent()
                        .toString(),
                "REDIS_PORT", String.valueOf(redisPort),
                "POSTGRES_PORT", String.valueOf(postgresPort),
                "PASSWORD", password));
    Servers servers =
        new Servers(
            URI.create("redis://:" + password + "@127.0.0.1:" + redisPort),
            "jdbc:postgresql://127.0.0.1:"
                + postgresPort
                + "/postgres?user=shop&password="
                + password,
            shell.start());
    await()
        .atMost(Duration.ofMinutes(2))
        .failFast("A server did not start. See " + log, () -> !servers.shell().isAlive())
        .ignoreExceptions()
        .until(servers::answer);
    return servers;
  }

  void stop() throws IOException, InterruptedException {
    shell.getOutputStream().close();
    shell.waitFor();
  }

  private boolean answer() throws Exception {
    try (Jedis client = new Jedis(redis);
        Connection database = DriverManager.getConnection(jdbcUrl)) {
      return client.dbSize() == 0 && database.isValid(0);
    }
  }

  // Debian keeps PostgreSQL's programs off the PATH, in a folder for each version.
  private static Optional<Path> program(String name) {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    return Stream.concat(
            Stream.of(System.getenv("PATH").split(File.pathSeparator)).map(Path::of),
            Stream.ofNullable(versions).flatMap(Stream::of).map(it -> it.toPath().resolve("bin")))
        .map(folder -> folder.resolve(name))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
