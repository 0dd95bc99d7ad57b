package main

const (
	schedulerPrefix = "yarn.scheduler."
	serverPackage   = "org.apache.hadoop.yarn.server.resourcemanager."
)

// drawSite draws the settings of yarn-site.xml and resource-types.xml that both schedulers read.
func (e *example) drawSite() {
	e.maxMB, e.maxVCores = 8192, 4
	if e.oneIn(3) {
		return
	}
	if !e.oneIn(4) {
		e.maxMB, e.maxVCores = pick(e, 4096, 16384, 57344, 122880), pick(e, 4, 8, 16, 32)
		e.site.set(schedulerPrefix+"maximum-allocation-mb", e.maxMB)
		e.site.set(schedulerPrefix+"maximum-allocation-vcores", e.maxVCores)
	}
	e.drawOptions([]option{
		{key: schedulerPrefix + "minimum-allocation-mb", rarity: 2, usual: "32|256|512|1024|2048"},
		{key: schedulerPrefix + "minimum-allocation-vcores", rarity: 4, usual: "1|2"},
		{key: "yarn.acl.enable", rarity: 3, usual: booleans},
		{key: "yarn.admin.acl", rarity: 4, usual: "yarn|*|yarn,ops admins"},
		{key: "yarn.cluster.max-application-priority", rarity: 4, usual: "5|10|100"},
		{key: "yarn.nodemanager.resource.memory-mb", rarity: 2, usual: "8192|65536"},
	}, e.site.set)
	if e.knows("3") && e.oneIn(8) {
		e.hasGPUs = true
		e.note("GPUs")
		file := pick(e, &e.resourceTypes, &e.resourceTypes, &e.site)
		file.set("yarn.resource-types", "yarn.io/gpu")
		if e.oneIn(3) {
			file.set("yarn.resource-types.yarn.io/gpu.maximum-allocation", 4)
		}
	}
}

// slipInSite sets one of the sizes of a container to a value that Hadoop may refuse.
func (e *example) slipInSite() {
	e.note("a slip in yarn-site.xml")
	e.site.set(e.oddOption([]option{
		{key: schedulerPrefix + "minimum-allocation-mb", odd: "0|-1|262144|1g|1024.0|1024MB"},
		{key: schedulerPrefix + "minimum-allocation-vcores", odd: "0|-1|64|0.5"},
		{key: schedulerPrefix + "maximum-allocation-mb", odd: "0|16|1024|8G|-1"},
		{key: schedulerPrefix + "maximum-allocation-vcores", odd: "0|1|-1|4.0"},
	}))
}

func (e *example) saveSite() {
	if len(e.site) > 0 {
		e.files["yarn-site.xml"] = []byte(plainStyle.document(configuration(e.site)))
	}
	if len(e.resourceTypes) > 0 {
		e.files["resource-types.xml"] = []byte(plainStyle.document(configuration(e.resourceTypes)))
	}
}
