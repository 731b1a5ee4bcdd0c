// Package lexicon knows which English words evaluate, and which way, and the
// classes of words that the rules of extraction depend on. Its lists are
// model-written, from general knowledge; VADER (Hutto & Gilbert, ICWSM 2014)
// supplies adjectives that they lack.
package lexicon

import (
	"embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	vader "github.com/jonreiter/govader/data"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/wordlist"
)

// Class is a set of classes of words. The files in words/ describe each.
type Class uint64

// The classes.
const (
	Copula Class = 1 << iota
	Linking
	Auxiliary
	Modal
	Negator
	Degree
	Contrast
	Subordinator
	Irrealis
	Exclusion
	OtherProduct
	NonClassifying
	Quantity
	WholeProduct
	NonAspect
	PropertyVerb
	ActivityVerb
	Ambiguous
	FixedNoun
	PossessionVerb
	Hedge
	TakesInfinitive
	Undesirable
	Reporting
	ComplaintCue
	NounLikeVerb
	ThirdParty
	HighPraise

	// The classes of opinions.
	Adjective
	Relative
	Emotion
	Adverb
	ObjectOpinion
	SubjectOpinion
	FunctionVerb
	NegatedOnly
	Noun

	// Comparative is "better" or "louder".
	Comparative
	// FromVADER is an opinion from VADER, whose part of speech is unknown.
	FromVADER
	// FromUser is an opinion from a user's list, which may be an adjective or a verb.
	FromUser
)

// Opinions is all the classes of opinions.
const Opinions = Adjective | Relative | Emotion | Adverb | ObjectOpinion | SubjectOpinion | FunctionVerb | NegatedOnly | Noun | FromVADER

// sections names the classes, in their order.
const sections = `copula linking auxiliary modal negator degree contrast subordinator irrealis exclusion other-product non-classifying quantity
	whole-product non-aspect property-verb activity-verb ambiguous fixed-noun possession-verb hedge takes-infinitive undesirable
	reporting complaint-cue noun-like-verb third-party high-praise adjective relative emotion adverb object-opinion subject-opinion
	function-verb negated-only noun`

// Entry is what is known of a word, or of a phrase joined by "_".
type Entry struct {
	Class Class
	// Polarity is an opinion's sign. For a Relative one it is only a prior.
	Polarity int8
	// Longest is the number of words in the longest phrase that starts with this word.
	Longest uint8
	// Base is an opinion's plain form: "loud" for "louder", "love" for "loved".
	Base string
	// Names is the aspect that a PropertyVerb or an ActivityVerb stands for.
	Names string
}

// Is reports whether e is in any of the classes c.
func (e Entry) Is(c Class) bool { return e.Class&c != 0 }

// Lexicon maps words and phrases to what is known of them.
type Lexicon map[string]Entry

//go:embed words
var files embed.FS

// English returns the built-in lexicon, which is shared and must not be changed.
var English = sync.OnceValue(func() Lexicon {
	l := make(Lexicon, 1<<14)
	var opinions []string
	for _, file := range []string{"adjectives", "verbs", "grammar"} {
		for _, line := range builtIn(file) {
			e := parseSection(line.Section)
			e.Names = corpus.Name(strings.Join(line.Values, ""))
			for _, words := range line.Words {
				l.addForms(corpus.Name(words), e)
				if e.Is(Adjective | Relative | Emotion) {
					opinions = append(opinions, corpus.Name(words))
				}
			}
		}
	}
	for _, word := range opinions {
		l.derive(word)
	}
	l.addVADER()
	return l
})

// builtIn returns the lines of a list in words/.
func builtIn(name string) []wordlist.Line {
	text, err := files.ReadFile("words/" + name + ".txt")
	if err != nil {
		panic(err) // the lists are compiled in
	}
	return wordlist.Parse(string(text))
}

// parseSection reads a header such as "adjective +".
func parseSection(header string) Entry {
	name, sign, _ := strings.Cut(header, " ")
	i := slices.Index(strings.Fields(sections), name)
	if i < 0 {
		panic("lexicon: no class " + name)
	}
	return Entry{Class: 1 << i, Polarity: map[string]int8{"+": 1, "-": -1}[sign]}
}

// add puts a word in e's classes. The first polarity and property given to a word stand.
func (l Lexicon) add(word string, e Entry) {
	known := l[word]
	if !known.Is(Opinions) {
		known.Polarity, known.Base = e.Polarity, e.Base
	}
	if known.Names == "" {
		known.Names = e.Names
	}
	known.Class |= e.Class
	l[word] = known
	if first, _, phrase := strings.Cut(word, "_"); phrase {
		start := l[first]
		start.Longest = max(start.Longest, uint8(strings.Count(word, "_")+1))
		l[first] = start
		l.add(strings.ReplaceAll(word, "_", "-"), e)
	}
}

// minValence is how far from neutral, on VADER's scale of -4 to 4, a word must be to count as an opinion.
const minValence = 1.5

// addVADER adds those of VADER's words that are unknown here, but for those in -ed,
// which say how a person feels.
func (l Lexicon) addVADER() {
	for line := range strings.Lines(string(vader.MustAsset("rawdata/vaderLexicon.txt"))) {
		word, rest, _ := strings.Cut(line, "\t")
		mean, _, _ := strings.Cut(rest, "\t")
		valence, err := strconv.ParseFloat(mean, 64)
		if err != nil || l[word].Class != 0 || strings.HasSuffix(word, "ed") || max(valence, -valence) < minValence {
			continue
		}
		e := Entry{Class: FromVADER, Polarity: 1}
		if valence < 0 {
			e.Polarity = -1
		}
		l.add(strings.Clone(word), e)
	}
}
