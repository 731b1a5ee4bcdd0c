package tagger

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/judge/examples"
	"github.com/seer-toolkit/seer/internal/labels"
)

// writtenFile has model-written sentences with all their mentions marked. Its first lines give the format.
//
//go:embed examples.txt
var writtenFile string

// marks matches "{aspect}", and "[opinion]" with its sign and the numbers of its aspects.
var marks = regexp.MustCompile(`\{([^{}\[\]]+)\}|\[([^{}\[\]]+)\]([-=+])([1-9]*)`)

// written returns the sentences of writtenFile. It panics on a malformed line.
func written() (all []annotation) {
	for i, line := range strings.Split(writtenFile, "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		s, ok := parseMarks(line)
		if !ok {
			panic(fmt.Sprintf("examples.txt:%d: %q is wrongly marked", i+1, line))
		}
		all = append(all, annotation{Sentence: s})
	}
	return all
}

func parseMarks(line string) (s labels.Sentence, ok bool) {
	var aspects, opinions []corpus.Span
	var links [][]string
	for at := marks.FindStringIndex(line); at != nil; at = marks.FindStringIndex(line) {
		parts := marks.FindStringSubmatch(line)
		s.Text, line = s.Text+line[:at[0]]+parts[1]+parts[2], line[at[1]:]
		if place := (corpus.Span{Start: len(s.Text) - len(parts[1]+parts[2]), End: len(s.Text)}); parts[1] != "" {
			aspects = append(aspects, place)
		} else {
			opinions, links = append(opinions, place), append(links, parts[3:])
		}
	}
	s.Text += line
	for i, o := range opinions {
		sign, numbers, before := links[i][0], links[i][1], len(s.Triplets)
		for k, a := range aspects {
			if numbers == "" || strings.ContainsRune(numbers, rune('1'+k)) {
				s.Triplets = append(s.Triplets, labels.Triplet{Aspect: a, Opinion: o, Polarity: int8(strings.Index("-=+", sign) - 1)})
			}
		}
		if len(s.Triplets)-before < max(1, len(numbers)) {
			return s, false
		}
	}
	return s, !strings.ContainsAny(s.Text, "{}[]")
}

// judgeExamples returns the judge's model-written sentences, in which only some mentions are marked.
func judgeExamples() (all []annotation) {
	places := map[string]int{}
	for _, e := range examples.All() {
		// The files of kinds of fault would teach that their other mentions are none.
		if strings.HasPrefix(e.File, "kinds-") || e.Aspect.Empty() || e.Label == examples.Fragment || e.Label == examples.Unsafe || isPronoun(e.Text[e.Aspect.Start:e.Aspect.End]) {
			continue
		}
		if _, seen := places[e.Text]; !seen {
			places[e.Text], all = len(all), append(all, annotation{Sentence: labels.Sentence{Text: e.Text}, partial: true})
		}
		a, t := &all[places[e.Text]], labels.Triplet{Aspect: e.Aspect, Opinion: e.Opinion}
		if t.Polarity = map[examples.Label]int8{examples.Praise: 1, examples.Complaint: -1}[e.Label]; t.Polarity != 0 {
			a.Triplets = append(a.Triplets, t)
		} else {
			a.wrong = append(a.wrong, t)
		}
	}
	return all
}

func isPronoun(word string) bool {
	return slices.Contains([]string{"it", "this", "they", "these", "them", "that", "one", "that one", "this one", "everything", "he", "she"}, strings.ToLower(word))
}
