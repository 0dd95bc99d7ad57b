package yarn

import "strings"

// DecodeWithoutOutline has gjson split the whole reply.
func (e Endpoint[T]) DecodeWithoutOutline(body string) error {
	reply, err := parse(body)
	if err == nil {
		_, decode := e.stream()
		_, err = decode(reply)
	}
	return err
}

func Condensed(body string) string {
	var kept strings.Builder
	_ = condense(strings.NewReader(body), func(piece []byte) error { kept.Write(piece); return nil })
	return kept.String()
}
