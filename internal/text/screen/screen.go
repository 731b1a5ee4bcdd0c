// Package screen finds what a shop's page must not show in review text: contact
// details, links, adverts, profanity, garbled characters and the shop's own words.
package screen

import (
	"cmp"
	"slices"
	"strings"
)

// Reason is why a part of a text may not be shown.
type Reason string

// The reasons, as the manifest and `seer train` name them.
const (
	Contact   Reason = "contact"   // a phone or order number, an address, an e-mail, a handle or a signature
	Link      Reason = "link"      // a URL or a domain name
	Advert    Reason = "advert"    // a discount code, or a call to visit or contact the reviewer
	Profanity Reason = "profanity" // swearing or a slur
	Garbled   Reason = "garbled"   // wrongly decoded characters, or leftover markup
	Custom    Reason = "custom"    // one of the shop's own words
)

// Removed takes the place of whatever [Screen.Mask] hides.
const Removed = "[removed]"

// match is the bytes [start, end) of a text, and why they may not be shown.
type match struct {
	start, end int
	reason     Reason
}

// Screen checks texts. It is safe for concurrent use.
type Screen struct{ custom phrases }

// New returns a Screen that also withholds the shop's own words and phrases, in
// any letter case, singular or plural.
func New(custom []string) *Screen {
	s := &Screen{phrases{}}
	for _, phrase := range custom {
		s.custom.add(phrase, Custom)
	}
	return s
}

func (s *Screen) find(text string) []match {
	found, words := findPatterns(text), appendWords(make([]word, 0, 64), text)
	for i, w := range words {
		words[i].spelling = spellings.Get(text[w.start:w.end])
	}
	for i, w := range words {
		if w.profane {
			found = append(found, match{w.start, w.end, Profanity})
		}
		found = appendMatches(appendMatches(found, w.starts, words[i:]), s.custom[w.text], words[i:])
	}
	return found
}

// Check returns a reason why a sentence may not be shown, or "" if it may.
func (s *Screen) Check(sentence string) Reason {
	if found := s.find(sentence); len(found) > 0 {
		return found[0].reason
	}
	return ""
}

// Mask returns text with Removed in the place of whatever may not be shown. An
// advert takes its whole sentence with it.
func (s *Screen) Mask(text string) string {
	found := s.find(text)
	for i, m := range found {
		if m.reason == Advert {
			found[i].start, found[i].end = sentenceAround(text, m.start, m.end)
		}
	}
	slices.SortFunc(found, func(a, b match) int { return cmp.Compare(a.start, b.start) })
	var masked strings.Builder
	done := 0
	for i, m := range found {
		if i == 0 || m.start > done {
			masked.WriteString(text[done:m.start] + Removed)
		}
		done = max(done, m.end)
	}
	return masked.String() + text[done:]
}

// maxAdvertBytes bounds how far an advert's sentence reaches on each side.
const maxAdvertBytes = 300

// sentenceAround widens a range, by whole words, to the ends of its sentence.
func sentenceAround(text string, start, end int) (int, int) {
	breaks := func(at int, far bool) bool {
		return text[at] == '\n' || text[at] == ' ' && (far || at > 0 && strings.IndexByte(".!?", text[at-1]) >= 0)
	}
	for from := start; start > 0 && !breaks(start-1, from-start > maxAdvertBytes); {
		start--
	}
	for from := end; end < len(text) && !breaks(end, end-from > maxAdvertBytes); {
		end++
	}
	return start, end
}
