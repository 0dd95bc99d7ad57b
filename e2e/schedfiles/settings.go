package main

import (
	"fmt"
	"slices"
	"strings"
)

// settings is a list of Hadoop's properties, in the order in which they are written.
type settings []setting

type setting struct{ key, value string }

func (s settings) index(key string) int {
	return slices.IndexFunc(s, func(candidate setting) bool { return candidate.key == key })
}

func (s settings) get(key string) string {
	if i := s.index(key); i >= 0 {
		return s[i].value
	}
	return ""
}

func (s *settings) set(key string, value any) {
	if i := s.index(key); i >= 0 {
		(*s)[i].value = fmt.Sprint(value)
		return
	}
	*s = append(*s, setting{key: key, value: fmt.Sprint(value)})
}

// remove removes the settings whose keys begin with the prefix.
func (s *settings) remove(prefix string) {
	*s = slices.DeleteFunc(*s, func(candidate setting) bool { return strings.HasPrefix(candidate.key, prefix) })
}

// option is a documented setting.
type option struct {
	key string
	// since is the first release that has the setting, or "" if all have it.
	since string
	// rarity is n for a setting that one place in n has.
	rarity int
	// usual has values that the manual allows, and odd has others that people write. Both are separated by "|".
	usual, odd string
}

// Values that many options share.
const (
	booleans    = "true|false"
	oddBooleans = "yes|TRUE|True|1|0|ture|on|enabled"
	oddCounts   = "-1|0|1.5|10.0|ten|1,000|10k|unlimited|99999999999|0x10|+5|1e3|10 000"
)

func (e *example) oneOf(values string) string { return pick(e, strings.Split(values, "|")...) }

// drawOptions calls set for some of the options that the author knows, with a usual value.
func (e *example) drawOptions(options []option, set func(key string, value any)) {
	for _, o := range options {
		if e.knows(o.since) && e.oneIn(o.rarity) {
			set(o.key, e.oneOf(o.usual))
		}
	}
}

// oddOption returns one of the options, which the release may lack, with an odd value.
func (e *example) oddOption(options []option) (key string, value any) {
	o := pick(e, options...)
	return o.key, e.oneOf(o.odd)
}

// usualOption returns one of the options, which the release may lack, with a usual value.
func (e *example) usualOption(options []option) (key string, value any) {
	o := pick(e, options...)
	return o.key, e.oneOf(o.usual)
}

// misspell returns a word with one slip of the fingers or of the memory.
func (e *example) misspell(word string) string {
	if len(word) < 3 {
		return word + "x"
	}
	i := 1 + e.IntN(len(word)-2)
	misspelt := pick(e,
		word[:i]+word[i+1:],
		word[:i]+word[i:i+1]+word[i:],
		word[:i]+word[i+1:i+2]+word[i:i+1]+word[i+2:],
		strings.NewReplacer("-", "_", "_", "-").Replace(word),
		strings.NewReplacer("maximum", "max", "max", "maximum", "minimum", "min").Replace(word),
		strings.ToLower(word),
		strings.ToUpper(word[:1])+word[1:],
	)
	if misspelt == word {
		return word + "s"
	}
	return misspelt
}

// mistype returns a value as it may come from a keyboard, a spreadsheet or a template.
func (e *example) mistype(value string) string {
	return pick(e, "", " ", " "+value+" ", "\n      "+value+"\n    ", value+"%", `"`+value+`"`, value+",", value+";", value+"\u00a0",
		strings.ReplaceAll(value, ".", ","), strings.ReplaceAll(value, ",", ", "), strings.ReplaceAll(value, ",", " "), "-"+value,
		value+"0",
		value+".0", strings.ToUpper(value), strings.ToLower(value), "{{ value }}", "${undefined}", e.misspell(value))
}
