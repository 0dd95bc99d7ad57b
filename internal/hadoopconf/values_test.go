package hadoopconf

import (
	"errors"
	"strings"
	"testing"
)

func TestNumbersAreReadAsJavaReadsThem(t *testing.T) {
	for text, want := range map[string]float32{" 12.5\n": 12.5, "1e2": 100, ".5f": 0.5, "+3.": 3, "-1d": -1} {
		if got, ok := ParseFloat(text); !ok || got != want {
			t.Errorf("ParseFloat(%q) = %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "50%", "0,5", "1_000", "inf", "50\u00a0", "1w"} {
		if got, ok := ParseFloat(text); ok {
			t.Errorf("ParseFloat(%q) = %v, want a refusal", text, got)
		}
	}
	for text, want := range map[string]bool{" 010 ": true, "0x10": true, "-0X1f": true, "1.0": false, "2147483648": false, "1_0": false} {
		if _, ok := ParseWhole(text, 32); ok != want {
			t.Errorf("ParseWhole(%q) is accepted: %v, want %v", text, ok, want)
		}
	}
}

func TestLookupKeepsWhatHadoopKeeps(t *testing.T) {
	conf := NewConfiguration([]Property{
		{Name: "a", Value: " ${b}/${nothing} ", Final: true, Place: Place{Line: 1}},
		{Name: "a", Value: "later", Place: Place{Line: 2}},
		{Name: "b", Value: "x"},
		{Name: "b"},
	})
	if got, isSet := conf.Lookup("a"); !isSet || got.Value != " x/${nothing} " || got.Line != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyTheStrictReaderRefusesWhatHadoopRefuses(t *testing.T) {
	for want, text := range map[string]string{
		"very first thing":   "\n<?xml version='1.0'?><configuration/>",
		"straight quotation": "<?xml version=“1.0”?><configuration/>",
		"text outside":       "<configuration/>\n:wq",
		"after the end":      "<configuration/><property/>",
		"attribute a twice":  "<configuration a='1' a='2'/>",
		"not in UTF-8":       "<configuration><!-- M\xfcller --></configuration>",
		"is not saved in":    "<?xml version='1.0' encoding='UTF-16'?><configuration/>",
		"beyond it":          "<?xml version='1.0' encoding='US-ASCII'?><configuration><!-- Müller --></configuration>",
		"xmlns:xi":           "<configuration><xi:include/></configuration>",
	} {
		path := writeFile(t, t.TempDir(), "site.xml", text)
		if _, err := ReadFile(path); err != nil {
			t.Errorf("ReadFile refuses %q: %v", text, err)
		}
		roots, err := ReadXML(path)
		if err == nil {
			_, err = Properties(roots, false)
		}
		if syntax, ok := errors.AsType[*SyntaxError](err); !ok || !strings.Contains(syntax.Reason, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEntitiesOfPlainTextAreRead(t *testing.T) {
	const text = `<!DOCTYPE configuration [<!ENTITY half "50">]><configuration><property><name>a</name><value>&half;</value></property></configuration>`
	got, err := ReadFile(writeFile(t, t.TempDir(), "site.xml", text))
	if err != nil || got[0].Value != "50" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAPropertyInsideAnotherTakesItsPlace(t *testing.T) {
	const text = `<configuration><property><name>a</name><value>1</value><property name="b" value="2"/></property></configuration>`
	got, err := ReadFile(writeFile(t, t.TempDir(), "site.xml", text))
	conf := NewConfiguration(got)
	if _, isSet := conf.Lookup("a"); err != nil || isSet || got[0].Name != "b" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestCDATACanBeDropped(t *testing.T) {
	const text = `<configuration><property><name>a</name><value>1<![CDATA[2]]>3</value></property></configuration>`
	for dropsCDATA, want := range map[bool]string{false: "123", true: "13"} {
		roots, err := ReadXML(writeFile(t, t.TempDir(), "site.xml", text))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Properties(roots, dropsCDATA); err != nil || got[0].Value != want {
			t.Errorf("got %+v, %v; want %s", got, err, want)
		}
	}
}
