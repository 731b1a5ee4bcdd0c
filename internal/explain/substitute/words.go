package substitute

import (
	_ "embed"

	"github.com/seer-toolkit/seer/internal/text/wordlist"
)

//go:embed words.txt
var wordsText string

// The sections of words.txt.
var (
	lists            = wordlist.Sets(wordsText)
	replaceable      = lists["replaceable"]
	dependent        = lists["dependent"]
	linkingVerbs     = lists["linking verb"]
	intensifiers     = lists["intensifier"]
	beforeAttributes = lists["before an attribute"]
	verbs            = lists["verb"]
	subjects         = lists["subject"]
	limitingOpenings = lists["limiting opening"]
	qualifiers       = lists["qualifier"]
)
