import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.apache.hadoop.yarn.webapp.WebApp;

/** Shows the limits that a scheduler file gives on some nodes. */
final class SchedulerReply {
  private SchedulerReply() { }

  /** Registers nodes, each given as MB,VCORES[,LABEL], and returns the reply of /scheduler. */
  static String withNodes(ResourceManager manager, List<String> nodes) throws Exception {
    for (int i = 0; i < nodes.size(); i++) register(manager, NodeId.newInstance("n" + (i + 1) + ".lab", 1), nodes.get(i).split(","));
    Lab.until(() -> manager.getResourceScheduler().getNumClusterNodes() == nodes.size());
    // The scheduler counts a node before it has worked out the queues' new limits.
    Thread.sleep(100);
    if (manager.getResourceScheduler() instanceof FairScheduler fair) fair.update();
    int port = ((WebApp) Trial.field(manager, "webApp")).port();
    var connection = new URL("http://localhost:" + port + "/ws/v1/cluster/scheduler").openConnection();
    connection.setRequestProperty("Accept", "application/json");
    try (InputStream in = connection.getInputStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static void register(ResourceManager manager, NodeId id, String[] node) throws Exception {
    if (node.length > 2) {
      var labels = manager.getRMContext().getNodeLabelManager();
      labels.addToCluserNodeLabels(List.of(NodeLabel.newInstance(node[2])));
      labels.addLabelsToNode(Map.of(id, Set.of(node[2])));
    }
    Resource size = Resource.newInstance(Integer.parseInt(node[0]), Integer.parseInt(node[1]));
    var request = RegisterNodeManagerRequest.newInstance(id, 0, size, YarnVersionInfo.getVersion(), List.of(), List.of());
    manager.getResourceTrackerService().registerNodeManager(request);
  }
}
