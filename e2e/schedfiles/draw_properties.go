package main

import (
	"slices"
	"strings"
)

// propertyFile is a file of Hadoop's properties, as elements.
type propertyFile struct {
	*example
	top *element
	// directory is where the file and its included files go.
	directory string
}

// save writes the Capacity scheduler's file into a directory of the case, with slips in its properties and in its text.
func (f *capacityFile) save(directory string, propertySlips, textSlips int) {
	properties := f.properties()
	if f.oneIn(5) {
		slices.SortFunc(properties, func(a, b setting) int { return strings.Compare(a.key, b.key) })
	}
	p := &propertyFile{example: f.example, top: configuration(properties), directory: directory}
	for range propertySlips {
		applyOne(f.example, p, slipsInProperties)
	}
	if f.oneIn(3) {
		applyOne(f.example, p, habits)
	}
	f.files[directory+f.fileName()] = f.typeOut(p.top, textSlips)
}

// anyProperty draws a property of the file itself. If there is none, it returns a property that is in no file.
func (p *propertyFile) anyProperty() *element {
	properties := p.top.all(func(el *element) bool { return el.name == "property" && len(el.children) > 1 })
	if len(properties) == 0 {
		return property("", "")
	}
	return pick(p.example, properties...)
}

// repeat adds a property again, with the same or another value, and returns the first.
func (p *propertyFile) repeat() *element {
	first := p.anyProperty()
	value := first.child("value").text
	p.top.add(property(first.child("name").text, pick(p.example, value, "", "10", p.mistype(value))))
	return first
}

// include moves some properties to another file, and returns the element that includes that file.
func (p *propertyFile) include(name string) *element {
	cut := p.IntN(len(p.top.children) + 1)
	included := &element{name: "configuration", children: slices.Clone(p.top.children[cut:])}
	p.files[p.directory+name] = []byte(plainStyle.document(included))
	p.top.children = p.top.children[:cut]
	p.top.attributes.set("xmlns:xi", "http://www.w3.org/2001/XInclude")
	return p.top.add(&element{name: "xi:include", attributes: settings{{"href", name}}})
}

// useVariable replaces a value by a variable, and returns the property that would define the variable.
func (p *propertyFile) useVariable(name string) *element {
	value := p.anyProperty().child("value")
	definition := property(name, value.text)
	value.text = "${" + name + "}"
	return definition
}

// habits are ways to write properties that Hadoop documents.
var habits = []edit[*propertyFile]{
	{"an include", 3, func(p *propertyFile) { p.include(pick(p.example, "queues.xml", "teams/queues.xml")) }},
	{"an optional include", 1, func(p *propertyFile) {
		p.top.attributes.set("xmlns:xi", "http://www.w3.org/2001/XInclude")
		p.top.add(&element{name: "xi:include", attributes: settings{{"href", "local.xml"}}}).child("xi:fallback")
	}},
	{"a variable", 3, func(p *propertyFile) { p.top.add(p.useVariable("our.value")) }},
	{"a variable with a default", 1, func(p *propertyFile) {
		value := p.anyProperty().child("value")
		value.text = "${env.QUEUE_SETTING" + p.oneOf(":-|-") + value.text + "}"
	}},
	{"a final property", 2, func(p *propertyFile) { p.anyProperty().set("final", true) }},
	{"descriptions", 3, func(p *propertyFile) {
		for range 4 {
			p.anyProperty().set("description", "Agreed with R&D: keep it < 50.")
		}
	}},
	{"sources", 1, func(p *propertyFile) {
		for _, el := range p.top.children {
			el.set("final", false)
			el.set("source", "capacity-scheduler.xml")
		}
	}},
	{"attributes", 1, func(p *propertyFile) {
		el := p.anyProperty()
		el.attributes = settings{{"name", el.child("name").text}, {"value", el.child("value").text}}
		el.children = nil
	}},
	{"the value before the name", 1, func(p *propertyFile) { slices.Reverse(p.anyProperty().children) }},
	{"white space around a name", 2, func(p *propertyFile) {
		name := p.anyProperty().child("name")
		name.text = "\n      " + name.text + "\n    "
	}},
}

var slipsInProperties = []edit[*propertyFile]{
	{"a mistyped value", 12, func(p *propertyFile) {
		value := p.anyProperty().child("value")
		value.text = p.mistype(value.text)
	}},
	{"a misspelt key", 8, func(p *propertyFile) {
		name := p.anyProperty().child("name")
		words := strings.Split(name.text, ".")
		i := pick(p.example, len(words)-1, len(words)-1, p.IntN(len(words)))
		words[i] = p.misspell(words[i])
		name.text = strings.Join(words, ".")
	}},
	{"a key without root", 2, func(p *propertyFile) {
		name := p.anyProperty().child("name")
		name.text = strings.Replace(name.text, ".root.", ".", 1)
	}},
	{"a repeated key", 3, func(p *propertyFile) { p.repeat() }},
	{"a repeated final key", 2, func(p *propertyFile) { p.repeat().set("final", p.oneOf("true|true|TRUE")) }},
	{"a property lost", 2, func(p *propertyFile) { p.top.remove(p.anyProperty()) }},
	{"half a property", 2, func(p *propertyFile) {
		el := p.anyProperty()
		el.remove(el.child(p.oneOf("name|value")))
	}},
	{"two properties in one", 1, func(p *propertyFile) {
		el := p.anyProperty()
		el.children = append(el.children, property(capacityPrefix+"maximum-applications", "100").children...)
	}},
	{"a property in a property", 1, func(p *propertyFile) { p.anyProperty().add(property(capacityPrefix+"maximum-applications", "100")) }},
	{"a misspelt tag", 2, func(p *propertyFile) {
		el := p.anyProperty()
		el = pick(p.example, el, el.child("name"), el.child("value"), p.top)
		el.name = p.misspell(el.name)
	}},
	{"an undefined variable", 1, func(p *propertyFile) { p.useVariable("our.share") }},
	{"a variable in yarn-site.xml", 1, func(p *propertyFile) { p.site.set("site.value", p.useVariable("site.value").child("value").text) }},
	{"a variable that names itself", 1, func(p *propertyFile) {
		p.useVariable("loop")
		p.top.add(property("loop", p.oneOf("${loop}|${loop}0")))
	}},
	{"a property in yarn-site.xml", 1, func(p *propertyFile) {
		el := p.anyProperty()
		p.site.set(el.child("name").text, el.child("value").text)
		p.top.remove(el)
	}},
	{"a missing included file", 1, func(p *propertyFile) { p.include("more.xml").attributes.set("href", "More.xml") }},
	{"an include without its namespace", 1, func(p *propertyFile) {
		p.include("more.xml")
		p.top.attributes = nil
	}},
	{"a broken included file", 1, func(p *propertyFile) {
		p.include("more.xml")
		text := p.files[p.directory+"more.xml"]
		p.files[p.directory+"more.xml"] = text[:len(text)-len("</configuration>\n")]
	}},
}
