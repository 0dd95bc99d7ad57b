import java.util.*;
import java.util.concurrent.*;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.client.ClientRMProxy;

/** Ends many applications each second, and keeps what Hadoop says of each that has ended, since Hadoop forgets. */
final class Burst {
  private final Lab lab;
  private final Map<ApplicationId, FinalApplicationStatus> ended = new ConcurrentHashMap<>();
  private ApplicationClientProtocol client;

  Burst(Lab lab) { this.lab = lab; }

  /** Every third application is sent to a queue that does not exist, and the others are killed. */
  String run(int perSecond, int seconds) throws Exception {
    outcomes(); // The burst makes Hadoop forget the earlier ones.
    ExecutorService workers = Executors.newFixedThreadPool(64);
    List<Future<?>> results = new ArrayList<>();
    long began = System.nanoTime();
    for (int i = 0; i < perSecond * seconds; i++) {
      TimeUnit.NANOSECONDS.sleep(began + i * 1_000_000_000L / perSecond - System.nanoTime());
      String queue = i % 3 == 0 ? "missing" : "default";
      results.add(workers.submit(() -> end(queue)));
    }
    for (Future<?> result : results) result.get();
    workers.shutdown();
    return String.format(Locale.ROOT, "%.1f a second", results.size() * 1e9 / (System.nanoTime() - began));
  }

  private Void end(String queue) throws Exception {
    ApplicationId id = client.getNewApplication(GetNewApplicationRequest.newInstance()).getApplicationId();
    var launch = ContainerLaunchContext.newInstance(Map.of(), Map.of(), List.of(), Map.of(), null, Map.of());
    client.submitApplication(SubmitApplicationRequest.newInstance(
        ApplicationSubmissionContext.newInstance(id, "burst", queue, Priority.newInstance(0), launch, true, true, 1, null, "MAPREDUCE")));
    if (queue.equals("default")) client.forceKillApplication(KillApplicationRequest.newInstance(id));
    Lab.until(() -> note(client.getApplicationReport(GetApplicationReportRequest.newInstance(id)).getApplicationReport()));
    return null;
  }

  private boolean note(ApplicationReport report) {
    if (report.getFinishTime() > 0) ended.put(report.getApplicationId(), report.getFinalApplicationStatus());
    return report.getFinishTime() > 0;
  }

  /** Counts every application that has ended, by its final status. */
  String outcomes() throws Exception {
    connect();
    client.getApplications(GetApplicationsRequest.newInstance()).getApplicationList().forEach(this::note);
    Map<String, Integer> counts = new TreeMap<>();
    ended.values().forEach(status -> counts.merge(status.name().toLowerCase(Locale.ROOT), 1, Integer::sum));
    return counts.toString().replaceAll("[{},]", "");
  }

  /** Gives Hadoop's own accounting of each application: its queue, user, MB-seconds and vcore-seconds. */
  String spent() throws Exception {
    connect();
    List<String> all = new ArrayList<>();
    for (ApplicationReport report : client.getApplications(GetApplicationsRequest.newInstance()).getApplicationList()) {
      var usage = report.getApplicationResourceUsageReport();
      all.add(String.join(",", report.getQueue(), report.getUser(), "" + usage.getMemorySeconds(), "" + usage.getVcoreSeconds()));
    }
    return String.join(" ", all);
  }

  private void connect() throws Exception {
    if (client == null) client = ClientRMProxy.createRMProxy(lab.managers.conf, ApplicationClientProtocol.class);
  }
}
