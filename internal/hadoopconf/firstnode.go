package hadoopconf

import "encoding/xml"

// This file follows the first node inside an element. The FairScheduler takes only that node as the element's value.

// firstNode is the state of an element's first node, while the element is parsed.
type firstNode struct {
	// isText is set if the node is text. That text is the first length bytes of Element.Text.
	isText bool
	length int
	// afterComment is set if the last token was a comment. A comment is no node, so the text after it continues the text before it.
	afterComment bool
	ended        bool
}

// follow takes the next token that is directly inside the element.
func (f *firstNode) follow(token xml.Token) {
	switch token := token.(type) {
	case xml.Comment:
		f.afterComment = true
	case xml.CharData:
		// Two texts follow each other directly only at an end of a CDATA section, which is a node of its own.
		f.ended = f.ended || f.isText && !f.afterComment
		f.afterComment = false
		if !f.ended {
			f.isText = true
			f.length += len(token)
		}
	default:
		f.ended = true
	}
}

// LeadingText returns the text of the element's first node. It returns false if the element is empty, or begins with another element.
func (e *Element) LeadingText() (text string, isText bool) {
	return string(e.Text[:e.first.length]), e.first.isText
}
