package config

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"yarn_exporter/internal/textfile"
)

var (
	unknownKey = regexp.MustCompile(`field (.+) not found in type .*`)
	// wrongType and quotedValue match where the libraries repeat a value, which may be a secret.
	wrongType   = regexp.MustCompile("cannot unmarshal !!(\\w+)(?s: `.{0,10}`)? into (.*)")
	quotedValue = regexp.MustCompile("`[^`]*`|\"[^\"]*@[^\"]*\"")

	plainer = strings.NewReplacer("yaml: ", "", "unmarshal errors:\n  ", "",
		"found character that cannot start any token", "a tab, a backtick or @ begins a line or a value: indent with spaces, and put such a value in quotes",
		"mapping values are not allowed in this context", "a key is out of place: check the indentation, and that a plain space follows each colon before it")
)

// readYAML refuses a key that the value has no field for.
func readYAML(path string, into any) error {
	text, err := textfile.Read(path)
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(into); err != nil && !errors.Is(err, io.EOF) {
		message := unknownKey.ReplaceAllString(plainer.Replace(err.Error()), "unknown key $1; docs/configuration.md lists them")
		message = wrongType.ReplaceAllStringFunc(message, explainType)
		return fmt.Errorf("%s: %s", path, quotedValue.ReplaceAllString(message, "..."))
	}
	var more any
	if err := decoder.Decode(&more); more != nil || err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s has more than one YAML document: join them, without '---'", path)
	}
	return nil
}

func explainType(message string) string {
	switch wanted := wrongType.FindStringSubmatch(message)[2]; {
	case strings.HasPrefix(wanted, "[]"):
		return "this must be a list"
	case wanted == "time.Duration":
		return "this must be a duration, like 15s"
	case wanted == "bool":
		return "this must be true or false"
	case wanted == "string", strings.HasSuffix(wanted, "Secret"):
		return "this must be one value"
	case wanted == "int", wanted == "uint16":
		return "this must be a whole number in range"
	}
	return "this must be keys with values"
}
