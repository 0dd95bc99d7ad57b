package rest

import (
	"example.com/yarn_exporter.git/internal/yarn"
)

// partitionName turns Hadoop's name for a partition into the exporter's name.
func partitionName(label string) string {
	if label == "" || label == "<DEFAULT_PARTITION>" {
		return yarn.DefaultPartition
	}
	return label
}

// resources reads one of Hadoop's resource objects.
func (o object) resources(key string) yarn.Resources {
	resource := o.object(key)
	amount := resource.amounts("memory", "vCores")
	if types := resource.object("resourceInformations"); types.Exists() {
		amount.Custom = decodeCustomResources(types)
	}
	return amount
}

// decodeCustomResources reads the resource types other than memory and vcores. It returns nil if there are no other types.
func decodeCustomResources(types object) map[string]float64 {
	var custom map[string]float64
	for entry := range types.objects("resourceInformation") {
		if rawName := entry.raw("name"); rawName == `"memory-mb"` || rawName == `"vcores"` {
			continue
		}
		name := entry.text("name")
		value := entry.number("value") * yarn.UnitSize(entry.text("units"))
		if name == "" || !yarn.Known(value) {
			continue
		}
		if custom == nil {
			custom = map[string]float64{}
		}
		custom[name] = value
	}
	return custom
}

// amounts reads memory and vcores from a pair of fields. An unlimited amount is read as Unknown.
func (o object) amounts(memoryKey, vcoresKey string) yarn.Resources {
	return yarn.Resources{Memory: o.limit(memoryKey) * yarn.MiB, VCores: o.limit(vcoresKey)}
}

// usages reads the Capacity scheduler's table of usage by partition.
func (o object) usages(key string) []yarn.Usage {
	var usages []yarn.Usage
	for entry := range o.object(key).objects("resourceUsagesByPartition") {
		usages = append(usages, yarn.Usage{
			Partition: partitionName(entry.commonText("partitionName")),
			Used:      entry.resources("used"),
			Reserved:  entry.resources("reserved"),
			Pending:   entry.resources("pending"),
			AMUsed:    entry.resources("amUsed"),
			AMLimit:   entry.resources("amLimit"),
		})
	}
	return usages
}

// addUsages returns the sum of two usages. The sum has no partition and no AM limit.
func addUsages(a, b yarn.Usage) yarn.Usage {
	return yarn.Usage{
		Used:     a.Used.Plus(b.Used),
		Reserved: a.Reserved.Plus(b.Reserved),
		Pending:  a.Pending.Plus(b.Pending),
		AMUsed:   a.AMUsed.Plus(b.AMUsed),
	}
}
