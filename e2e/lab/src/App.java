import java.io.*;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.PrivilegedExceptionAction;
import java.util.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.apache.hadoop.security.*;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.*;
import org.apache.hadoop.yarn.api.protocolrecords.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.exceptions.ApplicationMasterNotRegisteredException;
import org.apache.hadoop.yarn.util.ConverterUtils;

/** An application and its managed ApplicationMaster, on the real client and scheduler protocols. */
final class App {
  private static final Map<String, ApplicationClientProtocol> clients = new HashMap<>();
  private final Lab lab;
  final Lab.Command spec;
  private final List<Ask> asks = new ArrayList<>();
  private final Map<ContainerId, Ask> held = new HashMap<>();
  private final List<ContainerId> releases = new ArrayList<>();
  private final List<String> listed = new ArrayList<>(), unlisted = new ArrayList<>();
  private ApplicationClientProtocol client;
  private ApplicationMasterProtocol scheduler;
  volatile ApplicationId id;
  final AtomicLong granted = new AtomicLong();
  private int responseId;
  private boolean changed;
  final boolean crashes, mute;
  volatile boolean registered, killed, paused;

  /** One request for containers; its position in the list is its priority. */
  private static final class Ask {
    Resource size;
    String label, node;
    int open, seconds;
    /** A steady stream: so many more are wanted each second, of which streamed have been since began. */
    int rate;
    long streamed;
    final long began = System.nanoTime();
    boolean repeat, strict;
  }

  App(Lab lab, Lab.Command spec) {
    this.lab = lab;
    this.spec = spec;
    crashes = spec.hasAfterName("crash");
    mute = spec.hasAfterName("mute");
  }

  String submit() throws Exception {
    String name = spec.word(1), user = spec.option("user", "alice");
    if (!clients.containsKey(user)) clients.put(user, proxy(UserGroupInformation.createRemoteUser(user), ApplicationClientProtocol.class));
    client = clients.get(user);
    id = client.getNewApplication(GetNewApplicationRequest.newInstance()).getApplicationId();
    lab.apps.put(name, this);
    var launch = ContainerLaunchContext.newInstance(Map.of(), Map.of(), List.of(name), Map.of(), null, Map.of());
    String title = URLDecoder.decode(spec.option("name", name), StandardCharsets.UTF_8);
    var context = ApplicationSubmissionContext.newInstance(id, title, spec.option("queue", "default"),
        Priority.newInstance(spec.option("priority", 0)), launch, spec.hasAfterName("unmanaged"), true, spec.option("attempts", 2),
        Resource.newInstance(spec.option("am", 1024), 1), spec.option("type", "SPARK"));
    context.setNodeLabelExpression(spec.option("label", null));
    client.submitApplication(SubmitApplicationRequest.newInstance(context));
    if (spec.hasAfterName("unmanaged")) {
      var report = GetApplicationReportRequest.newInstance(id);
      Lab.until(() -> client.getApplicationReport(report).getApplicationReport().getAMRMToken() != null);
      var token = client.getApplicationReport(report).getApplicationReport().getAMRMToken();
      connect(List.of(ConverterUtils.convertFromYarn(token, ClientRMProxy.getAMRMTokenService(lab.managers.conf))));
    }
    return id.toString();
  }

  synchronized void launched(ByteBuffer tokens) throws Exception {
    granted.incrementAndGet();
    Credentials credentials = new Credentials();
    byte[] bytes = new byte[tokens.remaining()];
    tokens.get(bytes);
    credentials.readTokenStorageStream(new DataInputStream(new ByteArrayInputStream(bytes)));
    connect(credentials.getAllTokens());
  }

  private synchronized void connect(Collection<Token<?>> tokens) throws Exception {
    UserGroupInformation master = UserGroupInformation.createRemoteUser(id.toString());
    for (var token : tokens) {
      token.setService(ClientRMProxy.getAMRMTokenService(lab.managers.conf));
      master.addToken(token);
    }
    if (scheduler == null) lab.every(spec.option("beat", 500), this::heartbeat);
    scheduler = proxy(master, ApplicationMasterProtocol.class);
    registered = false;
  }

  synchronized void ask(Lab.Command c) throws ReflectiveOperationException {
    Ask ask = new Ask();
    ask.open = c.number(2);
    ask.size = c.resource(3, 4);
    ask.label = c.option("label", null);
    ask.node = c.option("node", null);
    ask.seconds = c.option("seconds", 0);
    ask.rate = c.option("rate", 0);
    ask.repeat = c.hasAfterName("repeat");
    ask.strict = c.hasAfterName("strict");
    asks.add(ask);
    changed = true;
  }

  /** Each container that is still wanted, the AM's included. */
  synchronized void eachWanted(BiConsumer<String, Resource> labelAndSize) {
    if (scheduler == null && !crashes && !mute && !killed) labelAndSize.accept(spec.option("label", ""), Resource.newInstance(spec.option("am", 1024), 1));
    for (Ask ask : asks) {
      for (int i = 0; i < ask.open && !killed; i++) labelAndSize.accept(ask.label == null ? "" : ask.label, ask.size);
    }
  }

  synchronized int held() { return held.size(); }

  /** Gives back every container but the AM's, and withdraws every request. */
  synchronized void release() {
    asks.forEach(ask -> { ask.open = 0; ask.rate = 0; ask.repeat = false; });
    releases.addAll(held.keySet());
    held.clear();
    changed = true;
  }

  synchronized void blacklist(String host, boolean add) {
    (add ? listed : unlisted).add(host);
    changed = true;
  }

  void move(String queue) throws Exception {
    client.moveApplicationAcrossQueues(MoveApplicationAcrossQueuesRequest.newInstance(id, queue));
  }

  void kill() throws Exception {
    Lab.until(() -> client.forceKillApplication(KillApplicationRequest.newInstance(id)).getIsKillCompleted());
    killed = true;
  }

  /** Unregisters the AM with a final status, and ends its container. */
  synchronized void finish(String status, String diagnostics) throws Exception {
    var request = FinishApplicationMasterRequest.newInstance(FinalApplicationStatus.valueOf(status), diagnostics, "");
    scheduler.finishApplicationMaster(request);
    killed = true;
    lab.nodes.values().forEach(node -> node.end(id));
  }

  private synchronized Void heartbeat() throws Exception {
    if (killed || paused) return null;
    if (!registered) {
      var registration = RegisterApplicationMasterRequest.newInstance("localhost", -1, "");
      if (spec.hasAfterName("spread")) Spread.declare(registration);
      scheduler.registerApplicationMaster(registration);
      registered = true;
      responseId = 0;
      changed = !asks.isEmpty();
    }
    for (Ask ask : asks) {
      if (ask.rate == 0) continue;
      long due = ask.rate * (System.nanoTime() - ask.began) / 1_000_000_000L - ask.streamed;
      ask.streamed += due;
      ask.open = (int) Math.min(ask.open + due, 2L * ask.rate); // No backlog builds up during a failover.
      changed = true;
    }
    if (spec.hasAfterName("quiet") && !changed && asks.stream().noneMatch(ask -> ask.open > 0 || ask.repeat)) return null;
    var request = AllocateRequest.newInstance(responseId, 0.5f, changed ? requests() : List.of(),
        List.copyOf(releases), ResourceBlacklistRequest.newInstance(List.copyOf(listed), List.copyOf(unlisted)));
    if (spec.hasAfterName("spread")) Spread.tag(request);
    AllocateResponse reply;
    try {
      reply = scheduler.allocate(request);
    } catch (ApplicationMasterNotRegisteredException afterFailover) {
      registered = false;
      return null;
    }
    responseId = reply.getResponseId();
    releases.clear();
    listed.removeAll(unlisted);
    unlisted.clear();
    changed = false;
    for (Container container : reply.getAllocatedContainers()) {
      Ask ask = asks.get(container.getPriority().getPriority() - 1);
      // The scheduler may give more than was wanted. A stream makes up for that by asking for less.
      ask.open = ask.rate > 0 ? ask.open - 1 : Math.max(0, ask.open - 1);
      held.put(container.getId(), ask);
      granted.incrementAndGet();
      lab.nodes.get(container.getNodeId().getHost()).run(container.getId(), container.getResource(), container.getPriority(), ask.seconds, 0);
    }
    for (ContainerStatus done : reply.getCompletedContainersStatuses()) {
      Ask ask = held.remove(done.getContainerId());
      if (ask != null && ask.repeat) {
        ask.open++;
        changed = true;
      }
    }
    return null;
  }

  private List<ResourceRequest> requests() {
    List<ResourceRequest> requests = new ArrayList<>();
    for (int i = 0; i < asks.size(); i++) {
      Ask ask = asks.get(i);
      Priority priority = Priority.newInstance(i + 1);
      int open = Math.max(0, ask.open);
      if (ask.node != null) {
        requests.add(ResourceRequest.newInstance(priority, ask.node, ask.size, open, true));
        String rack = lab.nodes.containsKey(ask.node) ? lab.nodes.get(ask.node).rack : Racks.DEFAULT;
        requests.add(ResourceRequest.newInstance(priority, rack, ask.size, open, !ask.strict));
      }
      requests.add(ResourceRequest.newInstance(priority, ResourceRequest.ANY, ask.size, open, !ask.strict, ask.label));
    }
    return requests;
  }

  private <T> T proxy(UserGroupInformation user, Class<T> protocol) throws Exception {
    return user.doAs((PrivilegedExceptionAction<T>) () -> ClientRMProxy.createRMProxy(lab.managers.conf, protocol));
  }
}
