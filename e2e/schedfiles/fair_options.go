package main

const (
	fairPrefix   = schedulerPrefix + "fair."
	oddResources = "4096 mb|4 vcores|4096|4 gb, 4 vcores|4096mb 4vcores|4 vcores, 4096 mb|4096 MB, 4 VCORES|4096.5 mb, 4 vcores|" +
		"-1 mb, -1 vcores|4096 mb, 4 cores|4096 mb, 1 vcore|10,000 mb, 4 vcores|0 mb, 0 vcores|50%|150%|-5%|50 %|50% memory|" +
		"50% cpu, 25% memory|50% memory, 4 vcores|50% mem, 50% cpu|memory-mb=4096, vcores=4|memory-mb=4096|memory=4096, vcores=4|" +
		"memory-mb=4Gi, vcores=4|memory-mb=50%, vcores=50%|memory-mb=50%, vcores=4|memory-mb=-1, vcores=4|[memory=4096,vcores=4]|" +
		"memory-mb=4096, vcores=4, yarn.io/gpu=1|4096 mb, 4 vcores, 1 disks|99999999999 mb, 4 vcores|unlimited"
	largeResources = "102400 mb, 50 vcores|65536mb,32vcores|40960 mb,20 vcores|50%|80.0% memory, 60.0% cpu"
	oddSeconds     = "60s|1.5|-1|0|never|99999999999"
	oddPolicies    = "FAIR|DRF|Fifo|fifo|drf|capacity|dominant| fair |" + serverPackage + "scheduler.fair.policies.FairSharePolicy"
)

// fairDefaults are the elements at the top of an allocation file.
var fairDefaults = []option{
	{"userMaxAppsDefault", "", 4, "5|50", oddCounts},
	{"queueMaxAppsDefault", "", 5, "20|200", oddCounts},
	{"queueMaxAMShareDefault", "", 4, "0.5|0.2|-1.0|1.0", oddShares},
	{"queueMaxResourcesDefault", "", 8, largeResources, oddResources},
	{"defaultQueueSchedulingPolicy", "", 3, "fair|drf|drf", oddPolicies},
	{"defaultFairSharePreemptionTimeout", "", 7, "60|600", oddSeconds},
	{"defaultMinSharePreemptionTimeout", "", 8, "30|300", oddSeconds},
	{"defaultFairSharePreemptionThreshold", "", 8, "0.5|0.8", oddShares},
	{"fairSharePreemptionTimeout", "", 30, "600", oddSeconds},
}

// fairQueueOptions are the elements that any queue may have.
var fairQueueOptions = []option{
	{"weight", "", 2, "1|2.0|0.5|10|3", "0|-1|2w|30%|1,5|high|1e2|2f"},
	{"minResources", "", 3, "1024 mb, 1 vcores|10000 mb,0vcores|8192mb,4vcores", oddResources},
	{"maxResources", "", 3, largeResources, oddResources},
	{"maxResources", "3", 10, "memory-mb=65536, vcores=32|vcores=50%, memory-mb=50%", oddResources},
	{"maxContainerAllocation", "3", 12, "4096 mb, 2 vcores|memory-mb=2048, vcores=1", oddResources + "|1048576 mb, 256 vcores"},
	{"maxRunningApps", "", 3, "1|10|50", oddCounts},
	{"schedulingPolicy", "", 5, "fair|fair|drf", oddPolicies},
	{"schedulingMode", "", 30, "fair", oddPolicies},
	{"aclSubmitApps", "", 4, "*| |alice,bob|alice analysts| admins", "alice, bob|alice;bob|"},
	{"aclAdministerApps", "", 5, "*| |yarn|ops admins", "yarn, ops|"},
	{"minSharePreemptionTimeout", "", 10, "30|120", oddSeconds},
	{"fairSharePreemptionTimeout", "", 10, "60|300", oddSeconds},
	{"fairSharePreemptionThreshold", "", 12, "0.5|0.9", oddShares},
	{"allowPreemptionFrom", "", 10, booleans, oddBooleans},
}

var fairLeafOptions = []option{
	{"maxAMShare", "", 4, "0.1|0.5|1.0|-1.0", oddShares},
	{"schedulingPolicy", "", 10, "fifo", oddPolicies},
}

var fairParentOptions = []option{
	{"maxChildResources", "", 4, "8192 mb, 4 vcores|25%", oddResources},
}

// fairSiteOptions are the FairScheduler's settings in yarn-site.xml.
var fairSiteOptions = []option{
	{fairPrefix + "user-as-default-queue", "", 3, booleans, oddBooleans},
	{fairPrefix + "allow-undeclared-pools", "", 3, booleans, oddBooleans},
	{fairPrefix + "preemption", "", 3, booleans, oddBooleans},
	{fairPrefix + "preemption.cluster-utilization-threshold", "", 8, "0.8|0.5", "80|80%"},
	{fairPrefix + "assignmultiple", "", 5, booleans, oddBooleans},
	{fairPrefix + "max.assign", "", 10, "-1|4", oddCounts},
	{fairPrefix + "sizebasedweight", "", 10, booleans, oddBooleans},
	{schedulerPrefix + "increment-allocation-mb", "", 5, "128|512|1024", "0|-1|1g"},
	{schedulerPrefix + "increment-allocation-vcores", "", 8, "1", "0|-1|0.5"},
}
