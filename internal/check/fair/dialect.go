package fair

import "example.com/yarn_exporter.git/internal/check/queuefile"

// dialect has every way in which the releases of Hadoop differ in their reading of an allocation file.
// A release counts as its last patch, such as 3.2.4.
type dialect struct {
	// refusesDoctype is set if the XML parser refuses a DOCTYPE.
	refusesDoctype bool
	// parsesLastDefault is set if a top-level setting that is given twice is parsed only in its last place.
	// In these releases, a queue that is listed twice also keeps the ACLs of its first place.
	parsesLastDefault bool
	// incrementOfType is set if the increment of memory or of vcores may be given among the settings of its resource type.
	incrementOfType bool
	// namedAmounts is set if an amount may be written as "memory-mb=1024, vcores=1".
	namedAmounts bool
	// strictAmounts is set if each part of an amount must begin with its number. Older releases look for the numbers anywhere.
	strictAmounts bool
	// containerLimit is set if a queue may have <maxContainerAllocation>.
	containerLimit bool
	// leafOnlyAMShare is set if <maxAMShare> on a parent is refused. Older releases ignore it.
	leafOnlyAMShare bool
	// parentRules is set if placement rules are the newer kind, in which several rules may hold a rule that chooses the parent.
	parentRules bool
	// followsUp is set if a busy queue is converted, and a dropped queue is removed, as soon as it is empty.
	followsUp bool
	// recoversAnywhere is set if an application whose queue has become a parent is recovered into root.recovery.
	recoversAnywhere bool
	// alwaysHasDefault is set if root.default is created before the file is read.
	alwaysHasDefault bool
}

func dialectOf(release queuefile.Release) dialect {
	return dialect{
		refusesDoctype:    release.AtLeast(3, 3),
		parsesLastDefault: release.AtLeast(3, 1),
		incrementOfType:   release.AtLeast(3, 1),
		namedAmounts:      release.AtLeast(3, 2),
		strictAmounts:     release.AtLeast(3, 3),
		containerLimit:    release.AtLeast(3, 2),
		leafOnlyAMShare:   release.AtLeast(3, 2),
		parentRules:       release.AtLeast(3, 3),
		followsUp:         release.AtLeast(3, 2),
		recoversAnywhere:  release.AtLeast(3, 1),
		alwaysHasDefault:  !release.AtLeast(3, 4),
	}
}
