package workload;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

/** A plain test cannot stop between events, so it gives the same ones and checks only the end. */
class ScriptedIT extends OnCluster {

  @Test
  void eachWindowFires() throws Exception {
    List<Ride> rides = List.of(Story.FIRST, Story.SECOND, Story.NEXT_MINUTE);

    assertEquals(
        List.of(Story.FIRST.plus(Story.SECOND), Story.NEXT_MINUTE),
        Jobs.perMinute(Bounded.stream(rides)).executeAndCollect(3));
  }
}
