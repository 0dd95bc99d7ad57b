import java.lang.reflect.Field;
import java.nio.file.*;
import java.util.*;
import java.util.function.Function;
import org.apache.hadoop.metrics2.impl.MetricsSystemImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.service.ServiceOperations;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.AllocationFileLoaderService;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.codehaus.jettison.json.JSONObject;

/**
 * Tries one case on an unmodified ResourceManager in this process. The judge calls it across class loaders, so it takes and gives only
 * text: the work directory, the case's path and the options; and the verdict as JSON.
 */
public final class Trial implements Function<List<String>, String> {
  private Path work;
  private Case subject;
  private ConfigurationPath files;
  private JSONObject verdict;

  private interface Step { void run() throws Exception; }

  @Override
  public String apply(List<String> request) {
    ClassLoader callersLoader = Thread.currentThread().getContextClassLoader();
    try {
      work = Path.of(request.get(0));
      subject = Case.of(Path.of(request.get(1)), request.subList(2, request.size()));
      files = new ConfigurationPath(work, subject);
      verdict = new JSONObject();
      Thread.currentThread().setContextClassLoader(files);
      tryStart();
      if (subject.oldFile() != null) tryRefresh();
      return verdict.toString();
    } catch (Exception e) {
      throw new IllegalStateException("the judge failed on " + request.get(1), e);
    } finally {
      Thread.currentThread().setContextClassLoader(callersLoader);
    }
  }

  private void tryStart() throws Exception {
    forgetEarlierManager();
    Path installed = files.install(subject.file());
    ResourceManager manager = new ResourceManager();
    try {
      long began = System.nanoTime();
      boolean started = passes("start", () -> start(manager, installed));
      verdict.put("seconds", (System.nanoTime() - began) / 1e9);
      if (started && !subject.nodes().isEmpty()) verdict.put("scheduler", SchedulerReply.withNodes(manager, subject.nodes()));
    } finally {
      stop(manager);
    }
  }

  private void tryRefresh() throws Exception {
    forgetEarlierManager();
    Path installed = files.install(subject.oldFile());
    ResourceManager manager = new ResourceManager();
    try {
      if (!passes("old", () -> start(manager, installed))) return;
      files.install(subject.file());
      passes("refresh", () -> refresh(manager));
    } finally {
      stop(manager);
    }
  }

  /** A ResourceManager stops its active services only if it has started them, but they have threads from their init. */
  private static void stop(ResourceManager manager) throws ReflectiveOperationException {
    ServiceOperations.stopQuietly(manager);
    ServiceOperations.stopQuietly((Service) field(manager, "activeServices"));
  }

  /** Notes the root cause under the step's name, if Hadoop refuses the step. */
  private boolean passes(String name, Step step) throws Exception {
    try {
      step.run();
      return true;
    } catch (Exception | LinkageError | StackOverflowError refusal) {
      Throwable cause = refusal;
      for (Throwable deeper = refusal; deeper != null; deeper = deeper.getCause()) {
        // A class whose initialisation has failed stays unusable.
        if (deeper instanceof LinkageError) verdict.put("spoilt", true);
        cause = deeper;
      }
      verdict.put(name, (cause + thrower(cause)).replaceAll("\\s+", " "));
      return false;
    }
  }

  /** Names the first two places in YARN's code, since many messages do not say which setting is meant. */
  private static String thrower(Throwable cause) {
    return " at " + Arrays.stream(cause.getStackTrace()).filter(frame -> frame.getClassName().startsWith("org.apache.hadoop.yarn"))
        .limit(2).map(frame -> frame.getFileName() + ":" + frame.getLineNumber()).toList();
  }

  /** Hadoop reads the files in init. Only a thorough trial, or one with nodes, also starts the threads and opens ports. */
  private void start(ResourceManager manager, Path installed) throws Exception {
    YarnConfiguration conf = new YarnConfiguration();
    conf.set(YarnConfiguration.RM_SCHEDULER, subject.isFair() ? Case.FAIR_SCHEDULER : Case.CAPACITY_SCHEDULER);
    if (subject.isFair()) conf.set("yarn.scheduler.fair.allocation.file", installed.toString());
    keepToThisMachine(conf);
    if (!subject.nodes().isEmpty()) conf.setBoolean(YarnConfiguration.NODE_LABELS_ENABLED, true);
    manager.init(conf);
    if (subject.isThorough() || !subject.nodes().isEmpty()) {
      manager.start();
    } else if (YarnVersionInfo.getVersion().startsWith("3.")) {
      // This service loads the classes that the file names only when it starts.
      ((Service) RMContext.class.getMethod("getMultiNodeSortingManager").invoke(manager.getRMContext())).start();
    }
  }

  /** Overrides the settings by which a real cluster's yarn-site.xml would reach that cluster. */
  private void keepToThisMachine(YarnConfiguration conf) {
    Path state = work.resolve("state-" + System.nanoTime());
    conf.set("hadoop.tmp.dir", state.toString());
    conf.set("fs.defaultFS", "file:///");
    conf.set("hadoop.security.authentication", "simple");
    conf.set("yarn.node-labels.fs-store.root-dir", state.resolve("labels").toUri().toString());
    conf.set("yarn.node-attribute.fs-store.root-dir", state.resolve("attributes").toUri().toString());
    conf.set("yarn.scheduler.configuration.store.class", "file");
    conf.set("yarn.resourcemanager.bind-host", "localhost");
    for (String service : List.of("webapp.", "", "scheduler.", "resource-tracker.", "admin.")) {
      conf.set("yarn.resourcemanager." + service + "address", "localhost:0");
    }
    for (String feature : List.of("resourcemanager.ha", "resourcemanager.recovery", "federation", "timeline-service")) {
      conf.setBoolean("yarn." + feature + ".enabled", false);
    }
  }

  /** The FairScheduler only logs a reload that fails, so its loader is asked first. */
  private static void refresh(ResourceManager manager) throws Exception {
    if (manager.getResourceScheduler() instanceof FairScheduler fair) {
      ((AllocationFileLoaderService) field(fair, "allocsLoader")).reloadAllocations();
    }
    manager.getRMContext().getRMAdminService().refreshQueues();
  }

  /** Clears what Hadoop keeps in static fields from one ResourceManager to the next. */
  private static void forgetEarlierManager() throws Exception {
    if (!YarnVersionInfo.getVersion().startsWith("2.9.")) {
      Class.forName("org.apache.hadoop.yarn.util.resource.ResourceUtils").getMethod("resetResourceTypes").invoke(null);
    }
    YarnAuthorizationProvider.destroy();
    QueueMetrics.clearQueueMetrics();
    DefaultMetricsSystem.setInstance(new MetricsSystemImpl());
    for (String names : List.of("sourceNames", "mBeanNames")) {
      ((Map<?, ?>) field(field(DefaultMetricsSystem.INSTANCE, names), "map")).clear();
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getClass().getName().equals("java.util.TimerThread")) cancelTimer(thread);
    }
  }

  /** A ResourceManager that has stopped leaves several timers running, and nothing refers to them but their threads. */
  private static void cancelTimer(Thread timer) throws ReflectiveOperationException {
    Object tasks = field(timer, "queue");
    synchronized (tasks) {
      accessible(timer, "newTasksMayBeScheduled").set(timer, false);
      accessible(tasks, "size").set(tasks, 0);
      tasks.notifyAll();
    }
  }

  static Object field(Object owner, String name) throws ReflectiveOperationException { return accessible(owner, name).get(owner); }

  private static Field accessible(Object owner, String name) throws ReflectiveOperationException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
