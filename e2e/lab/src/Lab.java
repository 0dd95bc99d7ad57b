import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Reads commands, one a line, and answers each with "ok ..." once it has taken effect. */
public final class Lab {
  final Managers managers;
  final ScheduledExecutorService clock = Executors.newScheduledThreadPool(4);
  final Map<String, Node> nodes = new ConcurrentHashMap<>();
  final Map<String, App> apps = new ConcurrentHashMap<>();
  /** Containers that really reached a node, AM containers included: the truth for any rate. */
  final AtomicLong granted = new AtomicLong();

  private final Burst burst = new Burst(this);

  Lab(Path work, int port) {
    managers = new Managers(work, port);
  }

  public static void main(String[] args) {
    Lab lab = new Lab(Path.of(args[0]), Integer.parseInt(args[1]));
    Runtime.getRuntime().addShutdownHook(new Thread(lab.managers::stop));
    try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in))) {
      for (String line; (line = in.readLine()) != null; ) {
        if (line.isBlank() || line.trim().startsWith("#")) continue;
        System.out.println(("ok " + line.trim() + " " + lab.run(new Command(line))).trim());
      }
      System.exit(0);
    } catch (Throwable e) {
      e.printStackTrace();
      System.out.println("failed " + e);
      System.exit(1);
    }
  }

  String run(Command c) throws Exception {
    switch (c.word(0)) {
      case "set" -> managers.set(c.word(1), c.word(2));
      case "jmx-cache" -> managers.jmxCache(c.number(1));
      case "allocations" -> managers.allocations(c.from(1));
      case "scheduler-file" -> managers.schedulerFile(Path.of(c.word(1)), c.words().stream().skip(2).map(Path::of).toList());
      case "set-queue" -> managers.allocations.setForQueue(c.word(1), c.word(2), c.from(3));
      case "set-user" -> managers.allocations.setForUser(c.word(1), c.word(2), c.from(3));
      case "try" -> { return attempt(new Command(c.from(1))); }
      case "refresh" -> managers.refresh();
      case "start" -> {
        String pids = managers.start(c.has("ha"), c.has("debug"));
        Node.listen(this);
        return pids;
      }
      case "failover" -> managers.failover();
      case "restart" -> managers.restart();
      case "freeze" -> { return managers.freeze(c.word(1)); }
      case "interrupt" -> { return managers.interrupt(c.word(1)); }
      case "role" -> managers.setRole(c.number(1) - 1, c.has("active"));
      case "jam" -> Files.createFile(managers.work.resolve(JammableStore.FILE));
      case "unjam" -> Files.delete(managers.work.resolve(JammableStore.FILE));
      case "thaw" -> managers.thaw();
      case "node" -> {
        for (int i = 0; i < c.option("count", 1); i++) {
          Node node = new Node(this, "n" + (nodes.size() + 1) + ".lab", c);
          Racks.place(managers.work, node.host, node.rack);
          nodes.put(node.host, node);
          node.start();
        }
      }
      case "unhealthy" -> node(c).report = c.words().size() > 2 ? c.from(2) : Node.DISK_REPORT;
      case "healthy" -> node(c).report = "";
      case "silence" -> node(c).silent = true;
      case "stop" -> node(c).stop();
      case "drain" -> managers.drain(node(c).host);
      case "rejoin" -> node(c).rejoin();
      case "submit" -> { return new App(this, c).submit(); }
      case "running" -> until(() -> app(c).registered);
      case "ask" -> app(c).ask(c);
      case "holds" -> until(() -> app(c).held() >= c.number(2));
      case "release" -> app(c).release();
      case "blacklist" -> app(c).blacklist(place(c), true);
      case "unblacklist" -> app(c).blacklist(place(c), false);
      case "pause" -> app(c).paused = true;
      case "resume" -> app(c).paused = false;
      case "move" -> app(c).move(c.word(2));
      case "kill" -> app(c).kill();
      case "finish" -> app(c).finish(c.word(2), c.from(3));
      case "burst" -> { return burst.run(c.number(1), c.number(2)); }
      case "outcomes" -> { return burst.outcomes(); }
      case "spent" -> { return burst.spent(); }
      case "conf" -> { return managers.work.toString(); }
      case "granted" -> { return (c.words().size() > 1 ? app(c).granted : granted).toString(); }
      case "truth" -> { return Truth.of(this); }
      case "wait" -> Thread.sleep(1000L * c.number(1));
      case "mark" -> { }
      default -> throw new IllegalArgumentException("unknown command " + c.word(0));
    }
    return "";
  }

  /** Runs a command that Hadoop may refuse. */
  private String attempt(Command c) throws Exception {
    try {
      return run(c);
    } catch (YarnException | IOException refusal) {
      return "refused: " + String.valueOf(refusal.getMessage()).lines().findFirst().orElse("").replace('\t', ' ');
    }
  }

  private String place(Command c) {
    return c.word(2).replace(":PORT", ":" + managers.nodePort());
  }

  private Node node(Command c) {
    return Objects.requireNonNull(nodes.get(c.word(1)), "no such node");
  }

  private App app(Command c) {
    return Objects.requireNonNull(apps.get(c.word(1)), "no such app");
  }

  static void until(Callable<Boolean> done) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(3);
    while (!done.call()) {
      if (System.nanoTime() > deadline) throw new TimeoutException();
      Thread.sleep(100);
    }
  }

  /** Runs a heartbeat for ever; a failed one is retried at the next, as real daemons do. */
  void every(long millis, Callable<?> beat) {
    clock.scheduleWithFixedDelay(() -> {
      try {
        beat.call();
      } catch (Exception e) {
        if (System.getenv("LAB_LOG") != null) System.err.println("heartbeat: " + e);
      }
    }, ThreadLocalRandom.current().nextLong(millis), millis, TimeUnit.MILLISECONDS);
  }

  /** Words by position, then options written key=value. */
  record Command(List<String> words) {
    Command(String line) { this(List.of(line.trim().split("\\s+"))); }
    String word(int i) { return words.get(i); }
    String from(int i) { return String.join(" ", words.subList(i, words.size())); }
    int number(int i) { return Integer.parseInt(word(i)); }
    /** Memory and vcores from two words, and GPUs from an option, by reflection since Hadoop 2.9 has none. */
    Resource resource(int mb, int vcores) throws ReflectiveOperationException {
      Resource size = Resource.newInstance(number(mb), number(vcores));
      if (option("gpus", 0) > 0) Resource.class.getMethod("setResourceValue", String.class, long.class).invoke(size, "yarn.io/gpu", option("gpus", 0));
      return size;
    }
    boolean has(String flag) { return words.contains(flag); }
    boolean hasAfterName(String flag) { return words.lastIndexOf(flag) > 1; }
    int option(String key, int otherwise) { return Integer.parseInt(option(key, "" + otherwise)); }
    String option(String key, String otherwise) {
      return words.stream().filter(w -> w.startsWith(key + "=")).map(w -> w.substring(key.length() + 1))
          .findFirst().orElse(otherwise);
    }
  }
}
