package workload;

import io.github.flinkverify.PipelineTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Lets both sides run the same test sources. */
@Retention(RetentionPolicy.RUNTIME)
@PipelineTest
@interface JobTest {}
