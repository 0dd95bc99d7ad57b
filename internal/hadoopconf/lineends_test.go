package hadoopconf

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEachKindOfLineEndCountsAsOneLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file.xml")
	if err := os.WriteFile(path, []byte("<a>\r<b/>\r\n<c/>\n<d/></a>"), 0o600); err != nil {
		t.Fatal(err)
	}
	roots, err := ReadXML(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, child := range roots[0].Children {
		if child.Line != i+2 {
			t.Errorf("<%s> is on line %d", child.Name, child.Line)
		}
	}
}
