import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.List;

/** Puts a case's files on the class path, where Hadoop looks for its configuration and for included files. */
final class ConfigurationPath extends ClassLoader {
  private final Path staged, shortDefaults;
  private final Case subject;
  private List<Path> directories = List.of();

  ConfigurationPath(Path work, Case subject) throws IOException {
    super(ConfigurationPath.class.getClassLoader());
    this.subject = subject;
    staged = Files.createDirectories(work.resolve(subject.isFair() ? "fair" : "capacity"));
    shortDefaults = work.resolve("defaults");
    if (!Files.exists(shortDefaults)) writeShortDefaults();
  }

  /** Hadoop parses its defaults many times in one start, and most of their text is descriptions. */
  private void writeShortDefaults() throws IOException {
    Files.createDirectory(shortDefaults);
    for (String name : List.of("core-default.xml", "yarn-default.xml")) {
      try (InputStream in = getParent().getResourceAsStream(name)) {
        String xml = new String(in.readAllBytes(), StandardCharsets.UTF_8);
        String withoutProse = xml.replaceAll("(?s)<!--.*?-->|<description>.*?</description>", "");
        Files.writeString(shortDefaults.resolve(name), withoutProse.replaceAll("(</\\w+>|<property>)\\s+", "$1"));
      }
    }
  }

  /** Installs a scheduler file under Hadoop's name for it, and returns its new path. */
  Path install(Path file) throws IOException {
    directories = List.of(staged, file.getParent(), subject.directory(), subject.isThorough() ? staged : shortDefaults);
    return Files.copy(file, staged.resolve(subject.isFair() ? Case.FAIR_FILE : Case.CAPACITY_FILE), StandardCopyOption.REPLACE_EXISTING);
  }

  @Override
  public URL getResource(String name) {
    for (Path directory : directories) {
      Path file = Path.of(directory.toString(), name);
      try {
        if (Files.isRegularFile(file)) return file.toUri().toURL();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return super.getResource(name);
  }
}
