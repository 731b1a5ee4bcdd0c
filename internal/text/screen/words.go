package screen

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/seer-toolkit/seer/internal/text/memo"
	"github.com/seer-toolkit/seer/internal/text/wordlist"
)

//go:embed words.txt
var wordsText string

// The sections of words.txt.
var (
	lists             = wordlist.Sections(wordsText)
	roots, exceptions = lists["root"], lists["exception"]
	oftenBlanked      = slices.Concat(roots, lists["blanked"])
)

// word is a run of letters, with the digits and signs that may stand for them.
type word struct {
	start, end int
	// afterBreak is set where a clause ends before it.
	afterBreak bool
	*spelling
}

// spelling is what is known of a word, wherever it stands.
type spelling struct {
	text    string // in lower case, without accents
	profane bool
	// starts has the listed phrases that start with it.
	starts []phrase
}

var spellings = memo.New(1<<15, func(written string) spelling {
	text := fold(written)
	return spelling{text, profane(text), listed()[text]}
})

// appendWords appends the words of a text, with no spelling.
func appendWords(words []word, text string) []word {
	w := word{start: -1}
	for i, r := range text {
		if isLetter(r) || r != ' ' && inWord(r, w.start >= 0, text[i+1:]) {
			if w.start < 0 {
				w.start = i
			}
			continue
		}
		if w.end = i; w.start >= 0 {
			words, w = append(words, w), word{start: -1}
		}
		w.afterBreak = w.afterBreak || r != ' ' && (strings.ContainsRune(",;:!?()\n", r) || strings.HasPrefix(text[i:], ". "))
	}
	if w.end = len(text); w.start >= 0 {
		words = append(words, w)
	}
	return words
}

// inWord reports whether r, which rest follows, starts a word or continues one.
func inWord(r rune, started bool, rest string) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '*' || r == '$' || r == '@' ||
		started && (r == '#' || r == '%' || r == '!' && rest != "" && unicode.IsLower(rune(rest[0]))) // "sh!t"
}

// fold drops a word's letter case, its accents, and the asterisks of *emphasis*.
func fold(word string) string {
	if strings.HasPrefix(word, "*") {
		word = strings.Trim(word, "*")
	}
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(strings.ToLower(word)))
}

// phrase is a listed run of words. Its last may also stand in the plural.
type phrase struct {
	words  []string
	reason Reason
}

// phrases lists phrases by their first word.
type phrases map[string][]phrase

func (p phrases) add(text string, reason Reason) {
	var words []string
	for _, w := range appendWords(nil, text) {
		words = append(words, fold(text[w.start:w.end]))
	}
	if len(words) == 0 {
		return
	}
	plural, last := slices.Clone(words), words[len(words)-1]
	switch {
	case strings.HasSuffix(last, "s"), strings.HasSuffix(last, "x"), strings.HasSuffix(last, "ch"), strings.HasSuffix(last, "sh"):
		plural[len(plural)-1] += "es"
	case len(last) > 2 && strings.HasSuffix(last, "y") && !strings.ContainsAny(last[len(last)-2:], "aeou"):
		plural[len(plural)-1] = last[:len(last)-1] + "ies"
	default:
		plural[len(plural)-1] += "s"
	}
	for _, form := range [][]string{words, plural} {
		p[form[0]] = append(p[form[0]], phrase{form, reason})
	}
}

// appendMatches appends those of the phrases with which words begins. Their first word is known to match.
func appendMatches(found []match, phrases []phrase, words []word) []match {
	for _, listed := range phrases {
		continues := func(want string, w word) bool { return w.text == want && !w.afterBreak }
		if n := len(listed.words); n <= len(words) && slices.EqualFunc(listed.words[1:], words[1:n], continues) {
			found = append(found, match{words[0].start, words[n-1].end, listed.reason})
		}
	}
	return found
}

var listed = sync.OnceValue(func() phrases {
	p := phrases{}
	for _, reason := range []Reason{Profanity, Advert} {
		for _, text := range lists[string(reason)] {
			p.add(text, reason)
		}
	}
	return p
})

var lookalikes = strings.NewReplacer("$", "s", "@", "a", "!", "i", "1", "i", "0", "o", "3", "e", "5", "s")

// profane reports whether a word has a profane root, or is one in disguise:
// "sh1t", "a$$", "f***ing", "fuuuck".
func profane(word string) bool {
	if at := strings.IndexAny(word, "*#%"); at > 0 && (word[at] == '*' || strings.ContainsAny(word[at+1:], "*#%$@")) {
		blanked := func(whole string) bool { return strings.HasPrefix(whole, word[:at]) }
		if (at > 1 || len(word) > 2) && slices.ContainsFunc(oftenBlanked, blanked) {
			return true
		}
	}
	if strings.ContainsAny(word, "$@!1035") {
		signs := strings.ContainsAny(word, "$@") && unicode.IsLetter(rune(word[0])) // digits alone make model numbers: "A55"
		word = lookalikes.Replace(word)
		if signs && slices.ContainsFunc(listed()[word], func(p phrase) bool { return len(p.words) == 1 }) {
			return true
		}
	}
	return len(word) > 3 && (containsAny(word, roots) || containsAny(unstretched(word), roots)) &&
		!slices.ContainsFunc(exceptions, func(start string) bool { return strings.HasPrefix(word, start) })
}

// unstretched returns word with each run of three or more of one letter cut to one.
func unstretched(word string) string {
	for i := 0; i+2 < len(word); i++ {
		if word[i:i+2] == word[i+1:i+3] {
			word = word[:i+1] + strings.TrimLeft(word[i:], word[i:i+1])
		}
	}
	return word
}
