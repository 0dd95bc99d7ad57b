package yarn

import "strings"

// SplitTags returns an application's tags, which Hadoop joins with commas. None of them is empty.
func SplitTags(joined string) []string {
	return strings.FieldsFunc(joined, func(r rune) bool { return r == ',' })
}
