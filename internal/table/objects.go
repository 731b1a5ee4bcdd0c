package table

import (
	"encoding/json"
	"fmt"
	"strings"
)

// startsObjectLine reports whether the first line with text opens a JSON object that
// is all on that line, or there is no text. It waits for nothing past that line.
func (s *stream) startsObjectLine() bool {
	var head, text string
	for !strings.Contains(text, "\n") && len(s.head(len(head)+1)) > len(head) {
		head = s.head(s.Buffered())
		text = strings.TrimLeft(head, "\ufeff"+jsonSpace)
	}
	return text == "" || text[0] == '{' && !startsJSONStream(text)
}

// readObjects passes each row of a JSON file to the layout's Object as soon as it is read.
func readObjects(s *stream, source objectSource, layout Layout) (Info, error) {
	var partitions string
	for _, c := range layout.Columns {
		if c.partition != nil {
			key, _ := json.Marshal(c.partition.key) // a string always has a JSON form
			value, _ := json.Marshal(c.partition.value)
			partitions += fmt.Sprintf("%s:%s,", key, value)
		}
	}
	for l, ok := source.nextNonBlank(); ok; l, ok = source.nextNonBlank() {
		if l.fault == nil {
			l.fault = layout.Object(s.name, l.number, strings.Replace(l.content(), "{", "{"+partitions, 1))
		}
		if err := s.handleRowError(l.number, l.locate(l.fault)); err != nil {
			return Info{}, err
		}
	}
	return Info{Format: "json", Columns: map[string]string{}}, source.failure()
}
