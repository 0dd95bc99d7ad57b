package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/check/queuefile"
)

func TestABrokenAllocationFileSaysThatARefreshHidesIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "queues.xml")
	if err := os.WriteFile(path, []byte(`<allocations><queue name="a"></allocations>`), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := Read(path, queuefile.Cluster{Release: queuefile.Newest})
	if err != nil {
		t.Fatal(err)
	}
	if got := file.Refresh(queuefile.InForce{}); len(got) != 1 || !strings.Contains(got[0].Summary, "will report success") {
		t.Errorf("got %v", got)
	}
}
