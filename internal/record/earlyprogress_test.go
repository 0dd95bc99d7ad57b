package record

import (
	"path/filepath"
	"testing"

	"example.com/yarn_exporter.git/internal/yarntest"
)

func TestALoopGetsItsPointDuringALongUpgrade(t *testing.T) {
	yarntest.SkipIfShort(t)
	path := filepath.Join(t.TempDir(), "record.db")
	earlier, err := Open(Options{Path: path})
	if err != nil {
		t.Fatal(err)
	}
	earlier.Cluster("default").Write(Changes{Progress: []byte("point")}, nil)
	if err := earlier.Close(); err != nil {
		t.Fatal(err)
	}

	upgradeBegins, upgradeEnds := make(chan struct{}), make(chan struct{})
	db := New(Options{Path: path, Import: func(*Import) error {
		close(upgradeBegins)
		<-upgradeEnds
		return nil
	}})
	opened := make(chan error)
	go func() { opened <- db.Flush() }()
	<-upgradeBegins
	got, err := db.Cluster("default").Progress(t.Context())
	close(upgradeEnds)
	if string(got.Content) != "point" || got.IsBehind || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	if err := <-opened; err != nil || db.Close() != nil {
		t.Error(err)
	}
}
