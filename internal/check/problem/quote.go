package problem

import "strconv"

// LongestQuote is how many characters of a value a message quotes.
const LongestQuote = 80

// Quote writes text from a file for a message: in quotation marks, with control characters escaped, and cut if it is long.
func Quote(text string) string {
	characters := []rune(text)
	if len(characters) > LongestQuote {
		text = string(characters[:LongestQuote]) + "…"
	}
	return strconv.Quote(text)
}
