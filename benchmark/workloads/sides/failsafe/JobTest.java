package workload;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Test;

/** Lets both sides run the same test sources. */
@Retention(RetentionPolicy.RUNTIME)
@Test
@interface JobTest {}
