import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.List;

/** What the judge is asked: a scheduler file, perhaps the file that it replaces, and perhaps nodes as MB,VCORES[,LABEL]. */
record Case(Path file, Path oldFile, boolean isFair, List<String> nodes, boolean isThorough) {
  static final String CAPACITY_FILE = "capacity-scheduler.xml", FAIR_FILE = "fair-scheduler.xml";
  static final String FAIR_SCHEDULER = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler";
  static final String CAPACITY_SCHEDULER = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler";

  /** The path is a scheduler file, or a directory of Hadoop's configuration. A directory may have the old file in old/. */
  static Case of(Path path, List<String> options) throws IOException {
    Path file = path.toAbsolutePath();
    Path oldFile = values(options, "--from=").stream().map(from -> Path.of(from).toAbsolutePath()).findFirst().orElse(null);
    if (Files.isDirectory(file)) {
      String name = Files.exists(file.resolve(FAIR_FILE)) ? FAIR_FILE : CAPACITY_FILE;
      if (oldFile == null && Files.isDirectory(file.resolve("old"))) oldFile = file.resolve("old").resolve(name);
      file = file.resolve(name);
    }
    return new Case(file, oldFile, isFair(file), values(options, "--node="), options.contains("--thorough"));
  }

  /** Hadoop's own names decide. Any other file is told by its content. */
  static boolean isFair(Path file) throws IOException {
    String text = Files.readString(file, StandardCharsets.ISO_8859_1).replace("\0", "");
    return file.endsWith(FAIR_FILE) || !file.endsWith(CAPACITY_FILE) && text.contains("<allocations");
  }

  /** The directory has yarn-site.xml, resource-types.xml and the included files, if there are any. */
  Path directory() { return file.getParent(); }

  private static List<String> values(List<String> options, String prefix) {
    return options.stream().filter(option -> option.startsWith(prefix)).map(option -> option.substring(prefix.length())).toList();
  }
}
