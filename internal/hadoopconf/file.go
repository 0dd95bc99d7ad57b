// Package hadoopconf reads Hadoop's XML configuration files as Hadoop's own Configuration class does.
// ReadFile returns the properties of any such file, with their line numbers. Site interprets core-site.xml and yarn-site.xml.
package hadoopconf

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxFiles limits the files that one call of ReadFile opens. The limit ends a loop of includes.
const maxFiles = 100

// Property is one <property> element.
type Property struct {
	Name string
	// Value is the text as written: it is not trimmed, and its variables are not expanded.
	Value string
	// Final is set if later properties with the same name cannot change the value.
	Final bool
	Place
}

// ReadFile returns the properties of a file and of the files that it includes, in the order in which Hadoop reads them.
// If a name is set twice, both properties are returned.
func ReadFile(path string) ([]Property, error) {
	var reader fileReader
	if err := reader.read(path); err != nil {
		return nil, err
	}
	return reader.properties, nil
}

// fileReader collects the properties of a file and its includes.
type fileReader struct {
	properties []Property
	filesRead  int
}

func (r *fileReader) read(path string) error {
	r.filesRead++
	if r.filesRead > maxFiles {
		return fmt.Errorf("%s: more than %d files are included; does one include itself?", path, maxFiles)
	}
	roots, err := ReadXML(path)
	if err != nil {
		return err
	}
	return r.collect(path, roots)
}

// collect adds the properties that are among the elements, inside them, or in files that they include.
func (r *fileReader) collect(path string, elements []*Element) error {
	for _, e := range elements {
		var err error
		switch e.Name {
		case "property":
			r.properties = append(r.properties, propertyOf(e))
		case "include":
			err = r.include(path, e)
		default:
			err = r.collect(path, e.Children)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func propertyOf(e *Element) Property {
	return Property{
		Name:  strings.TrimSpace(e.field("name")),
		Value: e.field("value"),
		Final: strings.TrimSpace(e.field("final")) == "true",
		Place: e.Place,
	}
}

// include reads the file that an <xi:include> element names. If that file is missing, the element's fallback is used.
func (r *fileReader) include(path string, e *Element) error {
	included := strings.TrimPrefix(e.field("href"), "file:")
	if !filepath.IsAbs(included) {
		included = filepath.Join(filepath.Dir(path), included)
	}
	if !isMissing(included) {
		return r.read(included)
	}
	if len(e.Children) == 0 {
		return fmt.Errorf("%s: line %d includes %s, which is missing, and gives no fallback", path, e.Line, filepath.Base(included))
	}
	return r.collect(path, e.Children)
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
