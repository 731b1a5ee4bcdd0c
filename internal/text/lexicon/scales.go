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
	for _, line := range builtIn("scales") {
		for _, adjective := range line.Words {
			for _, noun := range line.Values {
				key := [2]string{strings.TrimPrefix(adjective, "-"), strings.TrimPrefix(noun, "-")}
				if effects[key] = 1; (adjective[0] == '-') != (noun[0] == '-') {
					effects[key] = -1
				}
			}
		}
	}
	return effects
})
