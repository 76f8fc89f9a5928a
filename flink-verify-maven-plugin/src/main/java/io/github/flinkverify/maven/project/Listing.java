package io.github.flinkverify.maven.project;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The files in some places, each with its size and time. Two are equal if nothing has changed. */
public record Listing(SortedMap<Path, String> files) {

  /** Lists files and folders, passing over any that are missing or vanish meanwhile. */
  public static Listing of(Collection<Path> roots) throws IOException {
    SortedMap<Path, String> files = new TreeMap<>();
    SimpleFileVisitor<Path> visitor =
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            files.put(file, attributes.size() + "@" + attributes.lastModifiedTime().toMillis());
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) {
            return FileVisitResult.CONTINUE;
          }
        };
    for (Path root : roots) {
      Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
    }
    return new Listing(files);
  }

  /** A file's name within a folder, as a jar or a class loader would spell it. */
  public static String entryName(Path folder, Path file) {
    return folder.relativize(file).toString().replace(folder.getFileSystem().getSeparator(), "/");
  }

  /** The names of the files in a classpath entry, which is a jar or a folder. */
  public static List<String> namesIn(Path entry) throws IOException {
    if (Files.isRegularFile(entry)) {
      try (ZipFile zip = new ZipFile(entry.toFile())) {
        return zip.stream().map(ZipEntry::getName).toList();
      }
    }
    return of(List.of(entry)).files().keySet().stream()
        .map(file -> entryName(entry, file))
        .toList();
  }

  /** A loader for the resources in some classpath entries, and in no others. */
  public static URLClassLoader resourcesOf(List<Path> entries) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path entry : entries) {
      urls.add(entry.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), null);
  }
}
