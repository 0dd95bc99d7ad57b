import com.sun.jdi.*;
import com.sun.jdi.connect.AttachingConnector;
import java.io.*;
import java.net.*;
import java.net.http.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.HAServiceProtocol;
import org.apache.hadoop.ha.HAServiceProtocol.*;
import org.apache.hadoop.ha.protocolPB.HAServiceProtocolClientSideTranslatorPB;
import org.apache.hadoop.yarn.api.records.DecommissionType;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocol;
import org.apache.hadoop.yarn.server.api.protocolrecords.RefreshNodesRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RefreshQueuesRequest;

/** One or two unmodified ResourceManager processes. Web ports: PORT and PORT+10. */
final class Managers {
  private static final List<String> SERVICES = List.of("webapp.", "", "scheduler.", "resource-tracker.", "admin.");
  private static final String CAPACITY = "yarn.scheduler.capacity.";
  final Path work;
  private final int port;
  private final Configuration site = new Configuration(false), capacity = new Configuration(false);
  private final Process[] processes = new Process[2];
  private boolean ha, debug;
  private int active;
  private VirtualMachine debugger;
  /** Null unless the FairScheduler has a file. */
  Allocations allocations;
  /** Set once a real file has replaced the scheduler's settings. */
  private boolean hasSchedulerFile;
  /** The Capacity scheduler's properties that it has not been given yet. */
  private final Map<String, String> changed = new TreeMap<>();
  YarnConfiguration conf;

  Managers(Path work, int port) {
    this.work = work;
    this.port = port;
    set(CAPACITY + "root.queues", "default");
    set(CAPACITY + "root.default.capacity", "100");
    set(CAPACITY + "maximum-am-resource-percent", "1");
    set("yarn.scheduler.maximum-allocation-mb", "65536");
    set("yarn.scheduler.maximum-allocation-vcores", "64");
    set("yarn.am.liveness-monitor.expiry-interval-ms", "21600000");
    set("yarn.node-labels.fs-store.root-dir", work.resolve("labels").toUri().toString());
    set("yarn.node-attribute.fs-store.root-dir", work.resolve("attributes").toUri().toString());
    set("yarn.resourcemanager.connect.retry-interval.ms", "500");
    set("yarn.resourcemanager.hostname", "localhost");
    set("net.topology.node.switch.mapping.impl", Racks.class.getName());
    set("hadoop.tmp.dir", work.resolve("tmp").toString());
    set("ipc.client.connection.maxidletime", "2000");
    set("ipc.client.connect.max.retries", "0");
  }

  int nodePort() { return port + 6; }

  void set(String key, String value) {
    (key.startsWith(CAPACITY) ? capacity : site).set(key, value);
    if (conf != null && key.startsWith(CAPACITY)) changed.put(key, value);
  }

  /** The period of Hadoop's metrics system, which is also how long JMX repeats a value. */
  void jmxCache(int seconds) throws IOException {
    Files.writeString(work.resolve("hadoop-metrics2.properties"), "*.period=" + seconds + "\n");
  }

  /** Chooses the FairScheduler, with this allocation file. */
  void allocations(String xml) throws Exception {
    set("yarn.resourcemanager.scheduler.class", Case.FAIR_SCHEDULER);
    allocations = new Allocations(xml);
  }

  /** Installs a scheduler file as it is, and the files that it includes, for the next start or refresh. */
  void schedulerFile(Path file, List<Path> included) throws IOException {
    boolean isFair = Case.isFair(file);
    if (isFair) set("yarn.resourcemanager.scheduler.class", Case.FAIR_SCHEDULER);
    Files.copy(file, work.resolve(isFair ? Case.FAIR_FILE : Case.CAPACITY_FILE), StandardCopyOption.REPLACE_EXISTING);
    for (Path other : included) Files.copy(other, work.resolve(other.getFileName()), StandardCopyOption.REPLACE_EXISTING);
    hasSchedulerFile = true;
  }

  private void writeSchedulerFile() throws Exception {
    if (hasSchedulerFile) return;
    if (allocations != null) allocations.write(work);
    write(capacity, Case.CAPACITY_FILE);
  }

  /** Applies the scheduler's settings that have changed since the start. */
  void refresh() throws Exception {
    if (site.get("yarn.scheduler.configuration.store.class", "file").equals("file")) {
      writeSchedulerFile();
      administration().refreshQueues(RefreshQueuesRequest.newInstance());
    } else {
      updateStore();
    }
  }

  /** Sends what "yarn schedulerconf -global" does. */
  private void updateStore() throws Exception {
    StringBuilder body = new StringBuilder("<sched-conf><global-updates>");
    changed.forEach((key, value) -> body.append("<entry><key>" + key + "</key><value>" + value + "</value></entry>"));
    changed.clear();
    URI address = URI.create("http://127.0.0.1:" + (port + 10 * active) + "/ws/v1/cluster/scheduler-conf?user.name=" + System.getProperty("user.name"));
    var request = HttpRequest.newBuilder(address).version(HttpClient.Version.HTTP_1_1).header("Content-Type", "application/xml")
        .PUT(HttpRequest.BodyPublishers.ofString(body + "</global-updates></sched-conf>"));
    var reply = HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (reply.statusCode() != 200) throw new IOException(reply.body());
  }

  /** Excludes a host, and lets its containers finish. */
  void drain(String host) throws Exception {
    Files.writeString(work.resolve("excluded"), host + "\n", StandardOpenOption.APPEND);
    administration().refreshNodes(RefreshNodesRequest.newInstance(DecommissionType.GRACEFUL));
  }

  private ResourceManagerAdministrationProtocol administration() throws IOException {
    return ClientRMProxy.createRMProxy(conf, ResourceManagerAdministrationProtocol.class);
  }

  String start(boolean ha, boolean debug) throws Exception {
    this.ha = ha;
    this.debug = debug;
    if (ha) {
      set("yarn.resourcemanager.ha.enabled", "true");
      set("yarn.resourcemanager.ha.rm-ids", "rm1,rm2");
      set("yarn.resourcemanager.ha.automatic-failover.enabled", "false");
      set("yarn.resourcemanager.cluster-id", "lab");
      set("yarn.resourcemanager.recovery.enabled", "true");
      set("yarn.resourcemanager.fs.state-store.uri", work.resolve("state").toUri().toString());
    }
    int count = ha ? 2 : 1;
    for (int rm = 0; rm < count; rm++) {
      for (int i = 0; i < SERVICES.size(); i++) {
        String key = "yarn.resourcemanager." + SERVICES.get(i) + "address" + (ha ? ".rm" + (rm + 1) : "");
        set(key, "localhost:" + (port + 10 * rm + i));
      }
    }
    set("yarn.resourcemanager.nodes.exclude-path", Files.writeString(work.resolve("excluded"), "").toString());
    write(site, "yarn-site.xml");
    write(site, "core-site.xml");
    write(site, "resource-types.xml");
    writeSchedulerFile();
    conf = new YarnConfiguration();
    site.forEach(e -> conf.set(e.getKey(), e.getValue()));

    for (int rm = 0; rm < count; rm++) launch(rm);
    for (int rm = 0; rm < count; rm++) await(rm);
    if (ha) admin(0).transitionToActive(byUser());
    return Arrays.stream(processes).filter(Objects::nonNull).map(p -> "pid=" + p.pid()).collect(Collectors.joining(" "));
  }

  void failover() throws IOException {
    admin(active).transitionToStandby(byUser());
    active = 1 - active;
    admin(active).transitionToActive(byUser());
  }

  /** Makes one of the pair active or standby, whatever the other is. */
  void setRole(int rm, boolean isActive) throws IOException {
    if (isActive) admin(rm).transitionToActive(byUser()); else admin(rm).transitionToStandby(byUser());
  }

  /** Kills the active ResourceManager and starts it again. */
  void restart() throws Exception {
    processes[active].destroyForcibly().waitFor();
    launch(active);
    await(active);
    if (ha) admin(active).transitionToActive(byUser());
  }

  /** Suspends the active ResourceManager's threads whose names or classes match, once they hold no lock. */
  String freeze(String pattern) throws Exception {
    List<ThreadReference> threads = threads(pattern);
    for (ThreadReference thread : threads) {
      for (thread.suspend(); !resting(thread); thread.suspend()) {
        thread.resume();
        Thread.sleep(3);
      }
    }
    return "threads=" + threads.size();
  }

  /** Interrupts them, which ends the Capacity scheduler's asynchronous threads as an exception would. */
  String interrupt(String pattern) throws Exception {
    List<ThreadReference> threads = threads(pattern);
    threads.forEach(ThreadReference::interrupt);
    return "threads=" + threads.size();
  }

  /** Needs "start debug". */
  private List<ThreadReference> threads(String pattern) throws Exception {
    AttachingConnector socket = Bootstrap.virtualMachineManager().attachingConnectors().stream()
        .filter(c -> c.transport().name().equals("dt_socket")).findFirst().orElseThrow();
    var arguments = socket.defaultArguments();
    arguments.get("hostname").setValue("127.0.0.1");
    arguments.get("port").setValue("" + (port + 10 * active + 5));
    debugger = socket.attach(arguments);
    List<ThreadReference> threads = debugger.allThreads().stream()
        .filter(t -> t.name().matches(pattern) || t.referenceType().name().matches(pattern)).toList();
    if (threads.isEmpty()) throw new IllegalArgumentException("no thread matches among " + debugger.allThreads());
    return threads;
  }

  private static boolean resting(ThreadReference thread) throws IncompatibleThreadStateException {
    return thread.frames().stream().anyMatch(frame -> List.of("sleep", "take").contains(frame.location().method().name()));
  }

  void thaw() { debugger.dispose(); }

  void stop() {
    Arrays.stream(processes).filter(Objects::nonNull).forEach(Process::destroyForcibly);
  }

  private void launch(int rm) throws IOException {
    List<String> command = new ArrayList<>(List.of("java", "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "-Djdk.net.hosts.file=" + work.resolve("hosts"), "-Dsun.net.inetaddr.ttl=-1", "-Djava.io.tmpdir=" + work));
    command.addAll(List.of(System.getenv().getOrDefault("LAB_RM_FLAGS", "-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC").split(" ")));
    if (debug) command.add("-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:" + (port + 10 * rm + 5));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager"));
    if (ha) command.addAll(List.of("-D", "yarn.resourcemanager.ha.id=rm" + (rm + 1)));
    processes[rm] = new ProcessBuilder(command).redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log(rm).toFile())).start();
  }

  private void await(int rm) throws Exception {
    for (int offset : ha ? List.of(0, 4) : List.of(0, 1, 3)) {
      Lab.until(() -> {
        if (!processes[rm].isAlive()) throw new IOException("ResourceManager exited:\n" + Files.readString(log(rm)));
        try {
          new Socket("127.0.0.1", port + 10 * rm + offset).close();
          return true;
        } catch (ConnectException notYet) {
          return false;
        }
      });
    }
  }

  private Path log(int rm) { return work.resolve("rm" + (rm + 1) + ".log"); }

  private HAServiceProtocol admin(int rm) throws IOException {
    return new HAServiceProtocolClientSideTranslatorPB(new InetSocketAddress("localhost", port + 10 * rm + 4), conf);
  }

  private static StateChangeRequestInfo byUser() { return new StateChangeRequestInfo(RequestSource.REQUEST_BY_USER); }

  private void write(Configuration settings, String name) throws IOException {
    try (OutputStream out = Files.newOutputStream(work.resolve(name))) {
      settings.writeXml(out);
    }
  }
}
