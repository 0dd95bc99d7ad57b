import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.MemoryRMStateStore;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.records.ApplicationStateData;

/** A state store that hangs while a file exists, as one does on a sick ZooKeeper or HDFS. */
public final class JammableStore extends MemoryRMStateStore {
  static final String FILE = "jam";

  @Override
  public void storeApplicationStateInternal(ApplicationId id, ApplicationStateData state) throws Exception {
    while (Files.exists(Path.of(System.getProperty("java.io.tmpdir"), FILE))) Thread.sleep(100);
    super.storeApplicationStateInternal(id, state);
  }
}
