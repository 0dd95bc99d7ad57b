package hadoopconf

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// writeFile returns the path of the new file.
func writeFile(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

const schedulerFile = `<?xml version="1.0" encoding="ISO-8859-1"?>
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <!-- A comment
       of two lines. -->
  <property>
    <name> a </name>
    <value> ${b} </value>
  </property>
  <xi:include href="more.xml"/>
  <property
    name="a" value="2" final="true"/><property><name>c</name></property>
</configuration>
`

func TestEachPropertyHasItsFileAndLine(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n"} {
		dir := t.TempDir()
		path := writeFile(t, dir, "capacity-scheduler.xml", strings.ReplaceAll(schedulerFile, "\n", newline))
		included := writeFile(t, dir, "more.xml", newline+"<property><name>b</name><value>x<![CDATA[&]]>y</value></property>")
		want := []Property{
			{Name: "a", Value: " ${b} ", Place: Place{File: path, Line: 5}},
			{Name: "b", Value: "x&y", Place: Place{File: included, Line: 2}},
			{Name: "a", Value: "2", Final: true, Place: Place{File: path, Line: 10}},
			{Name: "c", Place: Place{File: path, Line: 11}},
		}
		if got, err := ReadFile(path); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

func TestABadFileSaysWhereAndKeepsItsSecrets(t *testing.T) {
	for want, text := range map[string]string{
		"line 2: write & as &amp;": "<configuration>\n<property><value>a&secret;</value></property></configuration>",
		"2: it includes none.xml":  "<configuration>\n<include href='none.xml'/></configuration>",
		"nested too deeply":        strings.Repeat("<a>", maxDepth+1),
		"unexpected end element":   "<a/></a>",
		"unexpected EOF":           "<configuration><property>",
	} {
		_, err := ReadFile(writeFile(t, t.TempDir(), "site.xml", text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzSite(f *testing.F) {
	f.Add(`<configuration>
		<property><name>yarn.resourcemanager.ha.enabled</name><value>true</value></property>
		<property><name>yarn.resourcemanager.ha.rm-ids</name><value>a</value></property>
		<property><name>yarn.resourcemanager.hostname.a</name><value>${env.X:-${h}}</value></property>
		<property><name>h</name><value>[::]</value></property>
	</configuration>`)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "href") {
			t.Skip("an include could name any file")
		}
		site, err := LoadSite(writeFile(t, t.TempDir(), "yarn-site.xml", text))
		if err != nil || site.usesHTTPS() || site.usesKerberos() { // HTTPS and Kerberos may look up this host's name.
			return
		}
		if urls, _ := site.ResourceManagerURLs(); site.Err() == nil && len(urls) == 0 {
			t.Error("neither an address nor an error")
		}
	})
}
