package check

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/yarn_exporter.git/internal/hadoopconf"
	"example.com/yarn_exporter.git/internal/observe"
	"example.com/yarn_exporter.git/internal/yarn"
)

func targetWith(kind string, site ...hadoopconf.Property) Target {
	return Target{Kind: kind, Version: "3.4.1", SiteTried: true, Site: &site}
}

// settled looks until a watcher has nothing more to read.
func settled(w *Watcher, target Target) *observe.SchedulerFile {
	w.Latest(target)
	for range 6 {
		w.Look()
	}
	return w.Latest(target)
}

func TestAFileIsReadOnlyOnceItHasSettled(t *testing.T) {
	w := &Watcher{ConfDir: t.TempDir()}
	path := writeAt(t, filepath.Join(w.ConfDir, "capacity-scheduler.xml"), capacityXML())
	target := targetWith(yarn.CapacityScheduler)
	first := settled(w, target)
	if len(first.Loaded.Queues) != 3 || first.IsNamed || settled(w, target) != first {
		t.Fatalf("got %+v, or the same file was read again", first)
	}
	whole := capacityXML("root.a.capacity=60")
	for length := 10; length < 100; length += 10 {
		writeAt(t, path, whole[:length])
		if w.Look(); w.Latest(target) != first {
			t.Fatal("a file was read while it grew")
		}
	}
	writeAt(t, path, whole)
	if refused := settled(w, target); len(refused.Loaded.Problems) != 1 || refused.Digest == first.Digest {
		t.Errorf("got %+v", refused.Loaded)
	}
	if err := os.Remove(path); err != nil || settled(w, target).Err == nil {
		t.Errorf("a missing file has no error (%v)", err)
	}
}

func TestAChangeToAnIncludedFileIsNoticed(t *testing.T) {
	dir := t.TempDir()
	w := &Watcher{Path: writeAt(t, filepath.Join(dir, "main.xml"),
		`<configuration xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="queues.xml"/></configuration>`)}
	target := targetWith(yarn.CapacityScheduler)
	writeAt(t, filepath.Join(dir, "queues.xml"), capacityXML())
	first := settled(w, target)
	writeAt(t, filepath.Join(dir, "queues.xml"), capacityXML("root.a.state=STOPPED"))
	if second := settled(w, target); second.Digest == first.Digest || second.Loaded.Queues[1].State != "stopped" {
		t.Errorf("got %+v", second)
	}
}

func TestWhichFileIsJudged(t *testing.T) {
	dir := t.TempDir()
	capacityFile := writeAt(t, filepath.Join(dir, "capacity-scheduler.xml"), capacityXML("root.a.capacity=60"))
	pools := writeAt(t, filepath.Join(dir, "pools.xml"), fairXML(""))
	const fileKey = "yarn.scheduler.fair.allocation.file"

	if got := settled(&Watcher{ConfDir: dir}, targetWith(yarn.FairScheduler, hadoopconf.Property{Name: fileKey, Value: pools})); got.Loaded != nil {
		t.Errorf("a path from a reply was read: %+v", got)
	}
	writeAt(t, filepath.Join(dir, "yarn-site.xml"), propertiesXML("", fileKey+"=pools.xml"))
	if got := settled(&Watcher{ConfDir: dir}, targetWith(yarn.FairScheduler)); got.Path != pools || got.Loaded == nil {
		t.Errorf("the site's file was not read: %+v", got)
	}
	inStore := targetWith(yarn.CapacityScheduler, hadoopconf.Property{Name: observe.SettingsStore, Value: "zk"})
	if got := settled(&Watcher{Path: capacityFile}, inStore); got != nil {
		t.Errorf("a file was judged beside a store: %+v", got)
	}
	if got := settled(&Watcher{Path: pools}, targetWith(yarn.CapacityScheduler)); got.Err == nil || !got.IsNamed {
		t.Errorf("the other scheduler's file was judged: %+v", got)
	}
	ofVendor := targetWith(yarn.CapacityScheduler)
	ofVendor.Version = "3.1.1.7.1.9"
	if got := settled(&Watcher{Path: capacityFile}, ofVendor); got.Err == nil {
		t.Errorf("a file was refused by rules that were never tried: %+v", got.Loaded)
	}
}

func TestAClassOrAFileThatOnlyHadoopMaySeeIsNoRefusal(t *testing.T) {
	for _, settings := range [][]string{
		{"root.a.ordering-policy=com.example.Policy"},
		{"mapping-rule-format=json", "mapping-rule-json-file=/nowhere/rules.json"},
	} {
		path := writeAt(t, filepath.Join(t.TempDir(), "capacity-scheduler.xml"), capacityXML(settings...))
		if got := settled(&Watcher{Path: path}, targetWith(yarn.CapacityScheduler)); got.Err == nil {
			t.Errorf("%v: got %+v, want a blind spot", settings, got.Loaded)
		}
	}
}
