package hadoopconf

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"

	"example.com/yarn_exporter.git/internal/textfile"
)

// maxDepth limits how deeply elements may be nested, because the elements are walked by recursion.
const maxDepth = 10_000

// Place is where an element starts.
type Place struct {
	// File is the path of the file that holds the element. This may be an included file.
	File string
	// Line counts from 1.
	Line int
}

// Element is an XML element with its place.
type Element struct {
	// Name is without its prefix. Space is the address of the element's namespace, or "" if it has none.
	Name, Space string
	Place
	Attributes []xml.Attr
	// Text is all the text that is directly inside the element.
	Text     []byte
	Children []*Element
}

// SyntaxError says that a file is not XML that Hadoop can read.
type SyntaxError struct {
	Place
	Reason string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s cannot be read as XML: line %d: %s", e.File, e.Line, e.Reason)
}

// Attribute returns the value of an attribute, or "" if the element has no such attribute.
func (e *Element) Attribute(name string) string {
	for _, attribute := range e.Attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// field returns the value of an attribute or the text of a child element. Hadoop accepts both forms, and prefers the child.
func (e *Element) field(name string) string {
	value := e.Attribute(name)
	for _, child := range e.Children {
		if child.Name == name && len(child.Text) > 0 {
			value = string(child.Text)
		}
	}
	return value
}

// ReadXML returns the top-level elements of a file. There can be several, because an included file may be a bare list of properties.
// If the file is not XML, the error is a *SyntaxError.
func ReadXML(path string) ([]*Element, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return parseXML(path, text)
}

func parseXML(path, text string) ([]*Element, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = decodeCharset
	document := &Element{}
	unclosed := []*Element{document}
	for {
		line, _ := decoder.InputPos()
		place := Place{File: path, Line: line}
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			place.Line, _ = decoder.InputPos()
			return nil, &SyntaxError{Place: place, Reason: explainXMLError(err)}
		}
		parent := unclosed[len(unclosed)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(unclosed) > maxDepth {
				return nil, &SyntaxError{Place: place, Reason: "the elements are nested too deeply"}
			}
			child := &Element{Name: token.Name.Local, Space: token.Name.Space, Place: place, Attributes: token.Attr}
			parent.Children = append(parent.Children, child)
			unclosed = append(unclosed, child)
		case xml.EndElement:
			unclosed = unclosed[:len(unclosed)-1]
		case xml.CharData:
			parent.Text = append(parent.Text, token...)
		}
	}
	if len(document.Children) == 0 {
		return nil, &SyntaxError{Place: Place{File: path, Line: 1}, Reason: "the file has no element"}
	}
	return document.Children, nil
}

// decodeCharset converts a document from the encoding in its XML declaration to UTF-8.
func decodeCharset(label string, input io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(label), "utf-16") {
		return input, nil // textfile.Read has already converted the text, because of its byte order mark.
	}
	return charset.NewReaderLabel(label, input)
}

// unknownEntity matches the decoder's error for a stray &. That error quotes the text after the &, which may be part of a password.
var unknownEntity = regexp.MustCompile(`(?s)invalid character entity .*`)

// explainXMLError returns the text of a decoder's error, with advice in place of any quoted entity.
func explainXMLError(err error) string {
	reason := err.Error()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		reason = syntax.Msg
	}
	return unknownEntity.ReplaceAllString(reason, "write & as &amp;, and use no entity of a DTD")
}
