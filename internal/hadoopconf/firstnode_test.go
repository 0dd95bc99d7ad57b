package hadoopconf

import "testing"

func TestLeadingTextIsTheFirstNodeAlone(t *testing.T) {
	const none = "no text"
	for inside, want := range map[string]string{
		"1<!-- was 3 -->2&amp;": "12&",
		"<![CDATA[5]]> ":        "5",
		" <![CDATA[5]]>":        " ",
		"1<b/>2":                "1",
		"<b/>2":                 none,
		"<!-- 2 -->":            none,
		"":                      none,
	} {
		roots, err := ReadXML(writeFile(t, t.TempDir(), "a.xml", "<a>"+inside+"</a>"))
		if err != nil {
			t.Fatal(err)
		}
		got, isText := roots[0].LeadingText()
		if !isText {
			got = none
		}
		if got != want {
			t.Errorf("%q begins with %q, want %q", inside, got, want)
		}
	}
}

func TestAnElementKnowsItsPrefixAndTheDoctype(t *testing.T) {
	roots, err := ReadXML(writeFile(t, t.TempDir(), "a.xml", "\n<!DOCTYPE a><a xmlns='urn:a' xmlns:p='urn:p'><p:b/><q:c/></a>"))
	if err != nil {
		t.Fatal(err)
	}
	top := roots[0]
	if top.DoctypeLine != 2 || top.Prefix != "" || top.Children[0].Prefix != "p" || top.Children[1].Prefix != "q" {
		t.Errorf("got %+v with %+v and %+v", top, top.Children[0], top.Children[1])
	}
}
