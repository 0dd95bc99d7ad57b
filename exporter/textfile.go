package exporter

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
)

// writeTextfile replaces the file in one step. The draft's name does not end in .prom, so node_exporter skips it.
func writeTextfile(path string, page []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(page)
	if err := errors.Join(err, draft.Chmod(0o644), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// keepTextfile logs one line when writing fails, and one when it works again.
func (v *View) keepTextfile() {
	p := v.served.Load()
	var page bytes.Buffer
	p.head.writeText(&page, p.live())
	err := writeTextfile(v.options.Textfile, page.Bytes())
	switch {
	case err != nil && !v.textfileFailed:
		v.options.Logger.Error("The text file cannot be written", "err", err)
	case err == nil && v.textfileFailed:
		v.options.Logger.Info("The text file is written again")
	}
	v.textfileFailed = err != nil
}
