/**
 * What the goals need of the Maven project: its compiled classes, its classpath and its place in
 * the build.
 */
@NullMarked
package io.github.flinkverify.maven.project;

import org.jspecify.annotations.NullMarked;
