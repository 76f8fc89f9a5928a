package io.github.flinkverify.maven.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.maven.model.io.xpp3.MavenXpp3Reader;
import org.apache.maven.project.MavenProject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestMainTest {

  private static final String JAR =
      plugin("jar", archive("<manifest><mainClass>shop.Tool</mainClass></manifest>"));

  @TempDir Path folder;

  @Test
  void theShadedJarGoesBeforeThePlainOne() throws Exception {
    assertThat(mainOf(JAR)).contains("shop.Tool");
    assertThat(mainOf(JAR + plugin("shade", shading("shop.Job")))).contains("shop.Job");
  }

  @Test
  void flinksOwnEntryGoesFirstInAManifestFile() throws Exception {
    Files.writeString(folder.resolve("job.mf"), "Main-Class: shop.Tool\nprogram-class: shop.Job\n");

    assertThat(mainOf(plugin("assembly", archive("<manifestFile>job.mf</manifestFile>"))))
        .contains("shop.Job");
  }

  @Test
  void anotherPluginsMainClassIsNotTheJars() throws Exception {
    assertThat(mainOf(plugin("exec", shading("shop.Tool")))).isEmpty();
  }

  @Test
  void twoJarsLeaveTheChoiceToTheUser() {
    assertThatThrownBy(() -> mainOf(plugin("shade", shading("shop.One") + shading("shop.Other"))))
        .hasMessageContaining("shop.One, shop.Other");
  }

  private Optional<String> mainOf(String plugins) throws Exception {
    String pom = "<project><build><plugins>" + plugins + "</plugins></build></project>";
    MavenProject project = new MavenProject(new MavenXpp3Reader().read(new StringReader(pom)));
    project.setFile(folder.resolve("pom.xml").toFile());
    return ManifestMain.of(project);
  }

  private static String plugin(String name, String executions) {
    return "<plugin><artifactId>maven-%s-plugin</artifactId><executions>%s</executions></plugin>"
        .formatted(name, executions);
  }

  private static String archive(String content) {
    return "<execution><configuration><archive>"
        + content
        + "</archive></configuration></execution>";
  }

  private static String shading(String main) {
    return "<execution><configuration><transformers><transformer><mainClass>"
        + main
        + "</mainClass></transformer></transformers></configuration></execution>";
  }
}
