package workload;

import java.util.List;
import java.util.stream.LongStream;

/** A hired bicycle coming back to a station. */
public record Ride(long id, String station, long cents, long time) {

  /** No generated ride is further out of order than this. */
  static final long DISORDER_MILLIS = 5_000;

  static final int STATIONS = 8;

  /** The ride at a place in a stream of one a second, a little out of order. */
  static Ride at(long index, int stations) {
    long delay = index * 7_919 % 4_000;
    return new Ride(
        index, "station-" + index % stations, 100 + index % 50, 60_000 + index * 1_000 - delay);
  }

  static List<Ride> first(int count) {
    return LongStream.range(0, count).mapToObj(index -> at(index, STATIONS)).toList();
  }

  /** What the first {@code count} rides cost together. */
  static long takings(int count) {
    return LongStream.range(0, count).map(index -> at(index, STATIONS).cents()).sum();
  }

  static Ride parse(String line) {
    String[] fields = line.split(",");
    return new Ride(
        Long.parseLong(fields[0]), fields[1], Long.parseLong(fields[2]), Long.parseLong(fields[3]));
  }

  static long cents(List<Ride> rides) {
    return rides.stream().mapToLong(Ride::cents).sum();
  }

  String line() {
    return id + "," + station + "," + cents + "," + time;
  }

  Ride plus(Ride other) {
    return new Ride(
        Math.max(id, other.id), station, cents + other.cents, Math.max(time, other.time));
  }
}
