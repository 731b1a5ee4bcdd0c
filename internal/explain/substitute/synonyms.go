package substitute

import (
	_ "embed"

	"github.com/seer-toolkit/seer/internal/text/wordlist"
)

//go:embed words.txt
var wordsText string

// The sections of words.txt.
var (
	lists           = wordlist.Sets(wordsText)
	negations       = lists["negation"]
	links           = lists["linking verb"]
	anyAdverbs      = lists["any adverb"]
	gradableAdverbs = lists["gradable adverb"]
	comparisons     = lists["comparison"]
	idioms          = lists["idiom"]
	breaks          = lists["phrase break"]
)

// class is opinion words that make the same claim, so that one can stand for another.
type class struct {
	words []string
	// extreme words take "absolutely" and not "very".
	extreme bool
}

var classes = func() map[string]*class {
	byWord := map[string]*class{}
	for _, line := range wordlist.Parse(wordsText) {
		if line.Section == "extreme" || line.Section == "gradable" {
			c := &class{line.Words, line.Section == "extreme"}
			for _, word := range c.words {
				byWord[word] = c
			}
		}
	}
	return byWord
}()
