package main

import (
	"fmt"
	"slices"
	"strings"
)

// element is a piece of XML. An element without a name is written as its text alone, unescaped.
type element struct {
	name       string
	attributes settings
	text       string
	children   []*element
}

func named(tag, name string) *element {
	return &element{name: tag, attributes: settings{{"name", name}}}
}

func (el *element) add(child *element) *element {
	el.children = append(el.children, child)
	return child
}

// child returns the first child with a tag, and adds that child if there is none.
func (el *element) child(tag string) *element {
	for _, child := range el.children {
		if child.name == tag {
			return child
		}
	}
	return el.add(&element{name: tag})
}

func (el *element) set(tag string, value any) { el.child(tag).text = fmt.Sprint(value) }

func (el *element) remove(child *element) {
	el.children = slices.DeleteFunc(el.children, func(candidate *element) bool { return candidate == child })
}

// all returns the element and its descendants, as far as they pass the test.
func (el *element) all(passes func(*element) bool) (found []*element) {
	if passes(el) {
		found = append(found, el)
	}
	for _, child := range el.children {
		found = append(found, child.all(passes)...)
	}
	return found
}

func property(key, value string) *element {
	return &element{name: "property", children: []*element{{name: "name", text: key}, {name: "value", text: value}}}
}

func configuration(properties settings) *element {
	top := &element{name: "configuration"}
	for _, s := range properties {
		top.add(property(s.key, s.value))
	}
	return top
}

// style is how an editor or a tool lays XML out.
type style struct{ prolog, indent, newline, quote string }

const declaration = `<?xml version="1.0"?>`

var (
	plainStyle = style{prolog: declaration + "\n", indent: "  ", newline: "\n", quote: `"`}
	escaper    = strings.NewReplacer("&", "&amp;", "<", "&lt;")
)

func (s style) document(top *element) string {
	var text strings.Builder
	text.WriteString(s.prolog)
	s.write(&text, top, "")
	return text.String()
}

func (s style) write(text *strings.Builder, el *element, margin string) {
	text.WriteString(margin)
	defer text.WriteString(s.newline)
	if el.name == "" {
		text.WriteString(el.text)
		return
	}
	text.WriteString("<" + el.name)
	for _, attribute := range el.attributes {
		value := strings.ReplaceAll(escaper.Replace(attribute.value), `"`, "&quot;")
		text.WriteString(" " + attribute.key + "=" + s.quote + value + s.quote)
	}
	if el.text == "" && len(el.children) == 0 && len(el.attributes) > 0 {
		text.WriteString("/>")
		return
	}
	text.WriteString(">" + escaper.Replace(el.text))
	if len(el.children) > 0 {
		text.WriteString(s.newline)
		for _, child := range el.children {
			s.write(text, child, margin+s.indent)
		}
		text.WriteString(margin)
	}
	text.WriteString("</" + el.name + ">")
}
