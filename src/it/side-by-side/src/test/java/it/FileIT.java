package it;

import io.github.flinkverify.PipelineTest;
import java.nio.file.Files;
import java.nio.file.Path;

class FileIT {
  @PipelineTest
  void writes() throws Exception {
    Files.writeString(Path.of("target", "written"), "");
    Jobs.run(this);
  }
}
