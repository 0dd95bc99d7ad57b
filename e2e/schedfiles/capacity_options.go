package main

const (
	capacityPrefix     = schedulerPrefix + "capacity."
	calculatorPackage  = "org.apache.hadoop.yarn.util.resource."
	dominantCalculator = calculatorPackage + "DominantResourceCalculator"
	defaultCalculator  = calculatorPackage + "DefaultResourceCalculator"
	oddShares          = "10|50|100|0|-1|10%|0,5|1.5|.5|0.5f"
)

// globalOptions are the Capacity scheduler's settings that belong to no queue.
var globalOptions = []option{
	{"maximum-applications", "", 2, "10000|5000|100", oddCounts},
	{"maximum-am-resource-percent", "", 2, "0.1|0.2|0.5|1", oddShares},
	{"resource-calculator", "", 2, dominantCalculator + "|" + defaultCalculator,
		"DominantResourceCalculator|dominant|" + calculatorPackage + "DominantResourseCalculator| " + dominantCalculator + " "},
	{"node-locality-delay", "", 3, "40|0|-1", oddCounts},
	{"rack-locality-additional-delay", "", 6, "-1|20", oddCounts},
	{"rack-locality-full-reset", "", 20, booleans, oddBooleans},
	{"queue-mappings-override.enable", "", 4, booleans, oddBooleans},
	{"per-node-heartbeat.maximum-offswitch-assignments", "", 6, "1|4", oddCounts},
	{"per-node-heartbeat.multiple-assignments-enabled", "2.10", 12, booleans, oddBooleans},
	{"per-node-heartbeat.maximum-container-assignments", "2.10", 12, "-1|100", oddCounts},
	{"application.fail-fast", "3", 8, booleans, oddBooleans},
	{"global-queue-max-application", "", 15, "200|1000", oddCounts},
	{"max-parallel-apps", "3", 12, "50|1000", oddCounts},
	{"user.max-parallel-apps", "3", 15, "5|20", oddCounts},
	{"user.alice.max-parallel-apps", "3", 20, "2|50", oddCounts},
	{"user-limit-factor", "3.4", 15, "1|2|-1", "0|two|150%"},
	{"minimum-user-limit-percent", "3.4", 15, "25|100", "0|150|25%"},
	{"reservations-continue-look-all-nodes", "", 15, booleans, oddBooleans},
	{"lazy-preemption-enabled", "", 20, booleans, oddBooleans},
	{"schedule-asynchronously.enable", "", 8, booleans, oddBooleans},
	{"schedule-asynchronously.maximum-threads", "", 15, "1|4", oddCounts},
	{"schedule-asynchronously.scheduling-interval-ms", "", 15, "5|10", "5ms|0.5|-1"},
}

// queueOptions are the settings that any queue may have.
var queueOptions = []option{
	{"state", "", 4, "RUNNING", "running|Stopped|STOPPED|STOP|DRAINING|ACTIVE|enabled|RUNNING "},
	{"acl_submit_applications", "", 4, "*| |alice,bob|alice analysts| admins", "alice, bob|alice;bob|* *|alice bob ops|"},
	{"acl_administer_queue", "", 5, "*| |yarn|ops admins", "none|yarn, ops|"},
	{"priority", "", 12, "0|1|10", "high|1.5|-1"},
	{"disable_preemption", "", 10, booleans, oddBooleans},
	{"intra-queue-preemption.disable_preemption", "2.10", 30, booleans, oddBooleans},
	{"max-parallel-apps", "3", 14, "1|10|100", oddCounts},
	{"maximum-allocation-mb", "", 14, "2048|4096", "1048576|0|-1|512|4g|4096.0|4096MB"},
	{"maximum-allocation-vcores", "", 18, "2|4", "256|0|-1|1.5"},
	{"maximum-allocation", "3", 25, "memory-mb=4096,vcores=2|memory-mb=2048, vcores=4",
		"4096|memory-mb=4Gi|memory-mb=4G,vcores=1|memory=4096,vcores=2|[memory=4096,vcores=2]|memory-mb=1Ti,vcores=2|" +
			"vcores=2|memory-mb=2048|memory-mb=4GB,vcores=2|memory-mb=4096,vcores=2,yarn.io/gpu=1|" +
			"4096 mb, 2 vcores|memory-mb=50%,vcores=50%"},
}

var leafOptions = []option{
	{"user-limit-factor", "", 3, "1|2|1.5|10|0.5", "0|-1|100%|1,5|two|-2"},
	{"minimum-user-limit-percent", "", 4, "100|50|25|10", "0|150|12.5|25%|0.25|-1"},
	{"maximum-applications", "", 8, "10|1000|10000", oddCounts},
	{"maximum-am-resource-percent", "", 6, "0.1|0.3|0.5|1.0", oddShares},
	{"ordering-policy", "", 5, "fifo|fair",
		"FAIR|Fair|FIFO|drf|priority-utilization|utilization|fifo-with-partitions|fifo-for-pending-apps|fair "},
	{"ordering-policy.fair.enable-size-based-weight", "", 20, booleans, oddBooleans},
	{"default-application-priority", "", 15, "0|2|5", "high|-1|1000|1.0"},
	{"maximum-application-lifetime", "", 12, "-1|86400|604800", "0|60|24h|3600.0|1d"},
	{"default-application-lifetime", "", 20, "-1|-1|3600", "0|9999999|1h|-5"},
	{"user-settings.alice.weight", "", 20, "0.5|1.0", "2|20|0|-1|heavy|150%"},
	{"acl_application_max_priority", "", 16, "*|[user=alice group=ops max_priority=5 default_priority=2]|" +
		"[user=alice,bob max_priority=3][group=ops max_priority=4 default_priority=1]",
		"alice|[user=alice max_priority=high]|[user=alice max_priority=500]|[user=alice]|user=alice max_priority=2|" +
			"[user=alice, max_priority=2]|[users=alice max_priority=2]|[user=alice max_priority=1 default_priority=4]"},
}

var parentOptions = []option{
	{"ordering-policy", "", 10, "utilization|priority-utilization", "fair|fifo|priority|Utilization"},
	{"allow-zero-capacity-sum", "3.4", 25, booleans, oddBooleans},
}

var reservationOptions = []option{
	{"reservation-window", "", 3, "86400000|3600000", "1d|-1|0"},
	{"average-capacity", "", 3, "1|50", "50%|-1"},
	{"instantaneous-max-capacity", "", 3, "1|100", "100%|-1"},
	{"show-reservations-as-queues", "", 3, booleans, oddBooleans},
	{"reservation-move-on-expiry", "", 3, booleans, oddBooleans},
	{"reservation-enforcement-window", "", 4, "3600000", "1h"},
	{"reservation-policy", "", 4, serverPackage + "reservation.CapacityOverTimePolicy|" + serverPackage + "reservation.NoOverCommitPolicy",
		"NoOverCommitPolicy"},
}

var templateOptions = []option{
	{"user-limit-factor", "", 2, "1|3", "0|-1|two"},
	{"maximum-applications", "", 4, "100", oddCounts},
	{"maximum-am-resource-percent", "", 4, "0.5|1", oddShares},
	{"ordering-policy", "", 4, "fair|fifo", "FAIR|drf"},
	{"acl_submit_applications", "", 6, "*|alice", "alice, bob"},
}
