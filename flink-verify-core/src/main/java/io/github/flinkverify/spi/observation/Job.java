package io.github.flinkverify.spi.observation;

import java.util.List;

/**
 * One job or streaming query.
 *
 * @param inputRecords how many records its sources emitted
 * @param inputDigest a digest of those records that ignores their order and holds between JVMs, or
 *     0 if the run stored or restored no baseline
 * @param operators upstream first
 */
public record Job(
    String name,
    long inputRecords,
    long inputDigest,
    List<Operator> operators,
    List<Evidence> evidence) {}
