package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

const jsonSpace = " \t\r\n"

// startsJSONStream reports whether a file is JSON whose rows are not its lines:
// an array of objects, or indented objects one after another.
func startsJSONStream(head string) bool {
	head = strings.TrimLeft(head, jsonSpace)
	if rest, ok := strings.CutPrefix(head, "["); ok {
		return strings.IndexAny(strings.TrimLeft(rest, jsonSpace), "{]") == 0
	}
	rest, ok := strings.CutPrefix(head, "{")
	return ok && strings.IndexAny(strings.TrimLeft(rest, " \t"), "\r\n") == 0
}

// jsonStream yields the objects of such a file. A syntax error ends it, since
// nothing then says where the next row starts.
type jsonStream struct {
	s       *stream
	decoder *json.Decoder
	inArray bool
	pending bytes.Buffer // read by the decoder, with its lines not yet counted
	counted int64        // the offset at which pending starts
	line    int          // the line at that offset
	rows    int
	err     error
}

func newJSONStream(s *stream) *jsonStream {
	j := &jsonStream{s: s, line: 1}
	j.decoder = json.NewDecoder(j)
	return j
}

// Read feeds the decoder, as far as the limit on a row.
func (j *jsonStream) Read(p []byte) (int, error) {
	if j.pending.Len() > MaxLine {
		return 0, tooLong(MaxLine)
	}
	n, err := j.s.Read(p[:min(len(p), bufferSize)])
	j.pending.Write(p[:n])
	return n, err
}

func (j *jsonStream) countTo(offset int64) {
	j.line += bytes.Count(j.pending.Next(int(offset-j.counted)), []byte("\n"))
	j.counted = offset
}

// rest returns what the decoder has read past the last row and its comma.
func (j *jsonStream) rest() []byte {
	return bytes.TrimLeft(j.pending.Bytes()[j.decoder.InputOffset()-j.counted:], jsonSpace+",")
}

func (j *jsonStream) nextNonBlank() (line, bool) {
	if j.err != nil {
		return line{}, false
	}
	j.rows++
	var object json.RawMessage
	err := j.skipBrackets()
	if err == nil {
		err = j.decoder.Decode(&object)
	}
	if err == nil {
		end := j.decoder.InputOffset()
		j.countTo(end - int64(len(object)))
		l := line{number: j.line, text: string(object), row: j.rows}
		l.fault = j.s.checkText(l.text)
		j.countTo(end)
		return l, true
	}
	if errors.Is(err, io.EOF) {
		if !j.inArray {
			return line{}, false
		}
		err = io.ErrUnexpectedEOF
	} else if errors.As(err, new(*json.SyntaxError)) {
		err = fmt.Errorf("not valid JSON: %w", err)
	}
	j.countTo(j.counted + int64(j.pending.Len()-len(j.rest())))
	j.err = j.s.failAt(j.line, line{row: j.rows}.locate(err))
	return line{}, false
}

// skipBrackets moves past the starts and ends of arrays, to the next row.
func (j *jsonStream) skipBrackets() error {
	for {
		more := j.decoder.More()
		if more && (j.inArray || !bytes.HasPrefix(j.rest(), []byte("["))) {
			return nil
		}
		if _, err := j.decoder.Token(); err != nil {
			return err
		}
		j.inArray = more
	}
}

func (j *jsonStream) failure() error { return j.err }
