package shop;

/** A region's takings in one window. */
public record Revenue(String region, int amount) {}
