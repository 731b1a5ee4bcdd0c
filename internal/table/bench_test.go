package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/realdata"
)

// BenchmarkUnquotedTSV reads the music reviews in the form of Amazon's TSV files,
// which have quotes but no quoting. It counts the rows that come out changed or not at all.
func BenchmarkUnquotedTSV(b *testing.B) {
	var texts []string
	var file strings.Builder
	file.WriteString("who\tnote\tmark\n")
	if err := Read(realdata.Path(b, "music/reviews.json.gz"), Options{}, []Column{{Name: "reviewText"}}, func(r *Row) error {
		texts = append(texts, strings.Join(strings.Fields(r.Raw(0)), " "))
		_, err := fmt.Fprintf(&file, "%d\t%s\t5\n", len(texts)-1, texts[len(texts)-1])
		return err
	}); err != nil {
		b.Fatal(err)
	}
	standard := func(lazyQuotes bool) func(io.Reader, func(number, text string)) {
		return func(file io.Reader, yield func(number, text string)) {
			r := csv.NewReader(file)
			r.Comma, r.LazyQuotes = '\t', lazyQuotes
			for cells, err := r.Read(); !errors.Is(err, io.EOF); cells, err = r.Read() {
				if err == nil {
					yield(cells[0], cells[1])
				}
			}
		}
	}
	for name, parse := range map[string]func(io.Reader, func(number, text string)){
		"encoding-csv": standard(false),
		"lazy-quotes":  standard(true),
		"table": func(file io.Reader, yield func(number, text string)) {
			_ = Read("-", Options{Stdin: file}, noteColumns, func(r *Row) error { // a failure shows as lost rows
				yield(r.Raw(0), r.Raw(1))
				return nil
			})
		},
	} {
		b.Run(name, func(b *testing.B) {
			var lost int
			for b.Loop() {
				lost = len(texts)
				parse(strings.NewReader(file.String()), func(number, text string) {
					if i, err := strconv.Atoi(number); err == nil && texts[i] == text {
						lost--
					}
				})
			}
			b.ReportMetric(float64(lost), "rows-lost")
		})
	}
}
