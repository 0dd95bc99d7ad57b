package main

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

// typescript is the text of a file on its way to the disk.
type typescript struct {
	*example
	text string
}

// typeOut lays a file out as some editor would, with some slips in its text.
func (e *example) typeOut(top *element, slips int) []byte {
	for range pick(e, 0, 0, 1, 3) {
		comment := pick(e, "<!-- changed for the quarter's end -->", "<!-- geändert von Jürgen -->",
			"<!-- <queue name=\"old\"/> & more -->")
		top.children = slices.Insert(top.children, e.IntN(len(top.children)+1), &element{text: comment})
	}
	t := &typescript{example: e, text: e.drawStyle().document(top)}
	for range slips {
		applyOne(e, t, slipsInText)
	}
	if slips == 0 && e.oneIn(10) {
		applyOne(e, t, encodings)
	}
	return []byte(t.text)
}

func (e *example) drawStyle() style {
	prolog := pick(e, "", declaration+"\n", declaration+"\n", `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`+"\n",
		declaration+"\n"+`<?xml-stylesheet type="text/xsl" href="configuration.xsl"?>`+"\n", "<!-- Managed by Ansible. -->\n")
	if e.oneIn(12) {
		return style{prolog: prolog, quote: `"`}
	}
	return style{prolog: prolog, indent: pick(e, "  ", "    ", "\t"), newline: pick(e, "\n", "\n", "\n",
		"\r\n"), quote: pick(e, `"`, `"`, "'")}
}

var (
	anyDeclaration = regexp.MustCompile(`^<\?xml [^>]*>\n`)
	closingTag     = regexp.MustCompile(`</\w+>`)
	openingTag     = regexp.MustCompile(`<\w+[^>]*>`)
	elementText    = regexp.MustCompile(`>[^<>\s&][^<>&]*</`)
)

// rewriteOne rewrites one match of a pattern, if there is any.
func (t *typescript) rewriteOne(pattern *regexp.Regexp, rewrite func(match string) string) {
	if matches := pattern.FindAllStringIndex(t.text, -1); len(matches) > 0 {
		at := pick(t.example, matches...)
		t.text = t.text[:at[0]] + rewrite(t.text[at[0]:at[1]]) + t.text[at[1]:]
	}
}

// insert puts one of the texts after some closing tag.
func (t *typescript) insert(texts ...string) {
	t.rewriteOne(closingTag, func(tag string) string { return tag + pick(t.example, texts...) })
}

func (t *typescript) setProlog(prolog string) {
	t.text = prolog + anyDeclaration.ReplaceAllString(t.text, "")
}

func (t *typescript) declare(encoding string) {
	t.setProlog(`<?xml version="1.0" encoding="` + encoding + `"?>` + "\n")
}

func (t *typescript) toLatin1() {
	var encoded []byte
	for _, r := range t.text {
		encoded = append(encoded, byte(r))
	}
	t.text = string(encoded)
}

func (t *typescript) toUTF16() {
	order := pick[binary.AppendByteOrder](t.example, binary.LittleEndian, binary.LittleEndian, binary.BigEndian)
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + t.text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	t.text = string(encoded)
}

// encodings are ways to save a file that XML allows.
var encodings = []edit[*typescript]{
	{"a byte order mark", 3, func(t *typescript) { t.text = "\ufeff" + t.text }},
	{"UTF-16", 1, func(t *typescript) {
		t.declare("UTF-16")
		t.toUTF16()
	}},
	{"Latin-1", 2, func(t *typescript) {
		t.declare(pick(t.example, "ISO-8859-1", "windows-1252"))
		t.toLatin1()
	}},
	{"CDATA", 2, func(t *typescript) {
		t.rewriteOne(elementText, func(match string) string { return "><![CDATA[" + match[1:len(match)-2] + "]]></" })
	}},
	{"a comment in a value", 2, func(t *typescript) {
		t.rewriteOne(elementText, func(match string) string {
			return pick(t.example, "><!-- was 20 -->"+match[1:], match[:len(match)-2]+"<!-- was 20 --></")
		})
	}},
	{"a document type", 1, func(t *typescript) {
		t.setProlog(declaration + "\n" + pick(t.example, "<!DOCTYPE xml>", `<!DOCTYPE settings [<!ENTITY team "ops">]>`) + "\n")
	}},
}

var slipsInText = []edit[*typescript]{
	{"a closing tag is missing", 3, func(t *typescript) { t.rewriteOne(closingTag, func(string) string { return "" }) }},
	{"an opening tag is missing", 1, func(t *typescript) { t.rewriteOne(openingTag, func(string) string { return "" }) }},
	{"a mistyped closing tag", 3, func(t *typescript) {
		t.rewriteOne(closingTag, func(tag string) string {
			return pick(t.example, "<"+tag[2:], tag[:len(tag)-1], strings.ToUpper(tag), tag+tag, tag+">",
				"</ "+tag[2:], tag[:len(tag)-1]+" >")
		})
	}},
	{"a bad comment", 2, func(t *typescript) {
		t.insert("<!-- old -- new -->", "<!-- a <!-- b --> c -->", "<!-- not closed", "<!--- three --->", " # a note", " // a note")
	}},
	{"stray characters", 2, func(t *typescript) { t.insert("R&D", "&nbsp;", "a < b", "\u00a0", "\x1b", ":wq", "\u200b") }},
	{"a merge conflict", 1, func(t *typescript) { t.insert("\n<<<<<<< HEAD\n=======\n>>>>>>> main\n") }},
	{"text before the declaration", 2, func(t *typescript) { t.setProlog(pick(t.example, "\n", " ", "<!-- ours -->\n") + declaration) }},
	{"text after the end", 2, func(t *typescript) {
		t.text += pick(t.example, "<property><name>a</name><value>b</value></property>\n", "EOF\n", t.text, "<!-- end -->", "\x00")
	}},
	{"cut short", 1, func(t *typescript) {
		t.text = t.text[:pick(t.example, 0, t.IntN(len(t.text)+1), t.IntN(len(t.text)+1))]
	}},
	{"curly quotes", 1, func(t *typescript) { t.text = strings.Replace(t.text, `"`, "”", 2) }},
	{"Latin-1 without a declaration", 1, func(t *typescript) {
		t.insert("<!-- für später -->")
		t.toLatin1()
	}},
	{"UTF-16 without a declaration", 1, (*typescript).toUTF16},
	{"a wrong declaration", 1, func(t *typescript) { t.declare(pick(t.example, "UTF-16", "utf8", "US-ASCII", "ANSI")) }},
}
