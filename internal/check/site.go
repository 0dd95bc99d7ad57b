package check

import (
	"os"
	"path/filepath"

	"example.com/yarn_exporter.git/internal/hadoopconf"
)

// siteFiles lists the files that a scheduler depends on, in the order in which Hadoop reads them.
var siteFiles = []string{"core-site.xml", "yarn-site.xml", "resource-types.xml"}

// ReadSite returns the properties for queuefile.Cluster.Site from a directory, and whether the directory has a yarn-site.xml.
func ReadSite(dir string) (site []hadoopconf.Property, found bool, err error) {
	for _, name := range siteFiles {
		properties, err := hadoopconf.ReadFileIfPresent(filepath.Join(dir, name))
		if err != nil {
			return nil, false, err
		}
		site = append(site, properties...)
	}
	_, err = os.Stat(filepath.Join(dir, "yarn-site.xml"))
	return site, err == nil, nil
}
