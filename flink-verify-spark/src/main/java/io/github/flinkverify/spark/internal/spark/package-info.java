/**
 * Every use of Spark's internals, and all reflection. One binary serves Spark 3.5 and 4, which
 * differ in their Scala collections and in the packages of their streaming classes.
 */
@NullMarked
package io.github.flinkverify.spark.internal.spark;

import org.jspecify.annotations.NullMarked;
