package lexicon

import (
	"strings"
	"sync"
)

// PairPolarity returns what the plain form of a Relative adjective is known to say of
// a singular noun: +1 for a long life, -1 for a long wait, and 0 if it is not known.
func PairPolarity(adjective, noun string) int8 { return scales()[[2]string{adjective, noun}] }

var scales = sync.OnceValue(func() map[[2]string]int8 {
	effects := map[[2]string]int8{}
	signed := func(entry string) (string, int8) {
		if word, minus := strings.CutPrefix(entry, "-"); minus {
			return word, -1
		}
		return entry, 1
	}
	for _, line := range builtIn("scales") {
		for _, word := range line.Words {
			for _, value := range line.Values {
				adjective, a := signed(word)
				noun, b := signed(value)
				effects[[2]string{adjective, noun}] = a * b
			}
		}
	}
	return effects
})
