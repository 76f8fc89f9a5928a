package io.github.flinkverify.spi.observation;

import org.jspecify.annotations.Nullable;

/**
 * The user's function in an operator.
 *
 * @param className its class or, for a lambda or a method reference, the class in which it is
 *     written
 * @param location its file and line, such as {@code Revenue.java:42}, unless its class file has
 *     none
 */
public record OperatorCode(String operator, String className, @Nullable String location)
    implements Evidence {}
