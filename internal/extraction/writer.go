// Package extraction writes all that extraction made of a corpus to one file, from which
// training gets the same model as from the raw reviews. corpus.Load reads the file, and
// extract.Run replays it. docs/extraction.md has the format.
package extraction

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"iter"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extraction/records"
	"github.com/seer-toolkit/seer/internal/extractor"
)

// Writer joins the reviews of an input with their mentions. It must be closed.
type Writer struct {
	file    *records.Writer
	reviews []corpus.Review
	// written counts reviews. pending has the mentions of the next one.
	written int
	pending []corpus.Mention

	nextText func() (string, bool)
	stop     func()
	textErr  error
}

// NewWriter starts the extraction of an input on w.
func NewWriter(ctx context.Context, w io.Writer, in *corpus.Input) (*Writer, error) {
	source := in.Summary
	source.Extraction = ""
	summary, err := json.Marshal(source)
	if err != nil {
		return nil, err
	}
	file, err := records.NewWriter(w, records.Header{Reviews: len(in.Reviews), Input: summary})
	if err != nil {
		return nil, err
	}
	writer := &Writer{file: file, reviews: in.Reviews}
	writer.nextText, writer.stop = iter.Pull(func(yield func(string) bool) {
		writer.textErr = in.Texts(ctx, func(_ int, text string) error {
			if !yield(text) {
				return context.Canceled
			}
			return nil
		})
	})
	return writer, nil
}

// Write adds a mention, whose review must not come before the last one's.
func (w *Writer) Write(m corpus.Mention) error {
	err := w.writeUpTo(m.Review)
	w.pending = append(w.pending, m)
	return err
}

func (w *Writer) writeUpTo(review int) error {
	for ; w.written < review; w.written, w.pending = w.written+1, w.pending[:0] {
		text, ok := w.nextText()
		if !ok {
			return cmp.Or(w.textErr, io.ErrUnexpectedEOF)
		}
		r := &w.reviews[w.written]
		if err := w.file.Write(&records.Review{
			User: r.User, Item: r.Item, Rating: r.Rating, Rated: r.Rated, Time: r.Time, Split: uint8(r.Split),
			Text: text, Mentions: EncodeMentions(w.pending),
		}); err != nil {
			return err
		}
	}
	return nil
}

// Finish writes the remaining reviews, and what holds for the whole corpus.
func (w *Writer) Finish(learnt extractor.Learnt, titles map[string]string, omitted records.Omitted) error {
	encoded, err := json.Marshal(learnt)
	if err = cmp.Or(err, w.writeUpTo(len(w.reviews))); err != nil {
		return err
	}
	return w.file.Finish(&records.Findings{Learnt: encoded, Titles: titles, Omitted: omitted})
}

// Close stops reading the input's texts.
func (w *Writer) Close() { w.stop() }

// Learnt decodes what the run that made some findings learnt.
func Learnt(findings *records.Findings) (learnt extractor.Learnt, err error) {
	if json.Unmarshal(findings.Learnt, &learnt) != nil || (learnt.Encoder == nil) != (learnt.Networks == nil) {
		return learnt, records.ErrDamaged
	}
	return learnt, nil
}
