import org.apache.hadoop.yarn.api.protocolrecords.*;

/** Stands in for the class of Hadoop 3, which brought placement constraints. */
final class Spread {
  private Spread() { }

  static void declare(RegisterApplicationMasterRequest registration) {
    throw new IllegalArgumentException("'spread' takes Hadoop 3");
  }

  static void tag(AllocateRequest heartbeat) { }
}
