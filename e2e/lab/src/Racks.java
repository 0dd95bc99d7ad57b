import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.net.CachedDNSToSwitchMapping;

/**
 * The ResourceManager's topology: one file a host. Hadoop's own mappings go by IP address, which all lab
 * nodes share; it wraps any mapping in one of those unless the mapping extends this class.
 */
public final class Racks extends CachedDNSToSwitchMapping {
  static final String DEFAULT = "/default-rack";

  public Racks() { super(null); }

  static void place(Path work, String host, String rack) throws IOException {
    Files.writeString(work.resolve(host + ".rack"), rack);
  }

  @Override
  public List<String> resolve(List<String> hosts) {
    return hosts.stream().map(Racks::of).toList();
  }

  private static String of(String host) {
    Path file = Path.of(System.getProperty("java.io.tmpdir"), host + ".rack");
    try {
      return Files.exists(file) ? Files.readString(file) : DEFAULT;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
