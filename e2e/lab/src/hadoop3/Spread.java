import java.util.*;
import org.apache.hadoop.yarn.api.protocolrecords.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.api.resource.PlacementConstraints;

/** A placement constraint that keeps an application's containers on different nodes. */
final class Spread {
  private static final String TAG = "apart";

  private Spread() { }

  static void declare(RegisterApplicationMasterRequest registration) {
    var others = PlacementConstraints.PlacementTargets.allocationTag(TAG);
    registration.setPlacementConstraints(Map.of(Set.of(TAG), PlacementConstraints.targetNotIn(PlacementConstraints.NODE, others).build()));
  }

  /** Turns plain requests into ones that name the constraint by its tag alone. */
  static void tag(AllocateRequest heartbeat) {
    List<SchedulingRequest> tagged = new ArrayList<>();
    for (ResourceRequest plain : heartbeat.getAskList()) {
      if (!plain.getResourceName().equals(ResourceRequest.ANY)) continue;
      tagged.add(SchedulingRequest.newBuilder().allocationRequestId(1).priority(plain.getPriority()).allocationTags(Set.of(TAG))
          .executionType(ExecutionTypeRequest.newInstance())
          .resourceSizing(ResourceSizing.newInstance(plain.getNumContainers(), plain.getCapability())).build());
    }
    heartbeat.setAskList(List.of());
    heartbeat.setSchedulingRequests(tagged);
  }
}
