package cmdline

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extraction"
	"github.com/seer-toolkit/seer/internal/extraction/records"
)

// shownAspects is how many of the most mentioned aspects an ExtractReport has.
const shownAspects = 10

// ExtractionFile is the kind of file that WriteExtraction fills.
var ExtractionFile = NewFileKind("an extraction", "^"+records.Magic+`\d+\n`)

// ExtractReport is what a command that extracts prints.
type ExtractReport struct {
	Input corpus.Summary `json:"input"`
	extract.Summary
	Top []AspectCount `json:"top_aspects"`

	learnt extract.Learnt
}

// AspectCount counts the mentions of one aspect.
type AspectCount struct {
	Aspect   string `json:"aspect"`
	Mentions int    `json:"mentions"`
	Positive int    `json:"positive"`
	Negative int    `json:"negative"`
}

// Wrote returns the line that sums up a file with these mentions.
func (r *ExtractReport) Wrote(path string) string {
	return fmt.Sprintf("wrote %s: %s (%d positive, %d negative) of %s, with %s", path, english.Plural(r.Mentions, "mention", ""),
		r.Positive, r.Negative, english.Plural(r.Aspects, "aspect", ""), english.Plural(r.Opinions, "opinion", ""))
}

// ExtractInputs lists the files that a command with ExtractFlags and ItemsFlags reads.
func ExtractInputs(c *cli.Context) []string {
	return append(ReviewPaths(c), c.String("lexicon"), c.String("labels"), c.String("items"))
}

// WriteProfile writes the mentions of an input that name an aspect, as CSV.
func WriteProfile(c *cli.Context, w io.Writer, in *corpus.Input, opts extract.Options) (*ExtractReport, error) {
	profile := corpus.NewProfileWriter(w, in.ByTime)
	report, err := runExtraction(c, in, opts, func(m corpus.Mention) error {
		if m.Aspect == "" {
			return nil
		}
		return profile.Write(in.Reviews[m.Review], m)
	})
	if err != nil {
		return nil, err
	}
	return report, profile.Flush()
}

// WriteExtraction writes an input with all that extraction makes of it.
func WriteExtraction(c *cli.Context, w io.Writer, in *corpus.Input, opts extract.Options) (*ExtractReport, error) {
	file, err := extraction.NewWriter(c.Context, w, in)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := runExtraction(c, in, opts, file.Write)
	if err != nil {
		return nil, err
	}
	if earlier := records.Of(in); earlier != nil && opts.Titles == nil {
		opts.Titles = earlier.Titles
	}
	return r, file.Finish(r.learnt, opts.Titles, records.Omitted{Rejected: r.Rejected, Garbled: r.Garbled, NotEnglish: r.NotEnglish})
}

// runExtraction is extract.Run with its notices and its report.
func runExtraction(c *cli.Context, in *corpus.Input, opts extract.Options, emit func(corpus.Mention) error) (*ExtractReport, error) {
	counts := map[string]AspectCount{}
	result, err := extract.Run(c.Context, in, opts, func(m corpus.Mention) error {
		if a := counts[m.Aspect]; m.Aspect != "" {
			counts[m.Aspect] = AspectCount{m.Aspect, a.Mentions + 1, a.Positive + max(0, int(m.Polarity)), a.Negative + max(0, -int(m.Polarity))}
		}
		return emit(m)
	})
	if err != nil {
		return nil, err
	}
	if result.Summary.Encoder != "" {
		Notices(c).Printf("%s", result.Summary.Judged())
	}
	if leftOut := result.Summary.LeftOut(); leftOut != "" {
		Notices(c).Printf("%s", leftOut)
	}
	top := slices.SortedFunc(maps.Values(counts), func(a, b AspectCount) int {
		return cmp.Or(b.Mentions-a.Mentions, cmp.Compare(a.Aspect, b.Aspect))
	})
	return &ExtractReport{in.Summary, result.Summary, top[:min(len(top), shownAspects)], result.Learnt}, nil
}
