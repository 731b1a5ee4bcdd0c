package lexicon

import (
	"strings"
	"sync"
)

// Effect returns what the plain form of a Relative adjective is known to say of
// a singular noun: +1 for a long life, -1 for a long wait, and 0 if it is not known.
func Effect(adjective, noun string) int8 { return scales()[[2]string{adjective, noun}] }

var scales = sync.OnceValue(func() map[[2]string]int8 {
	effects := map[[2]string]int8{}
	for line := range lines("scales") {
		adjectives, nouns, _ := strings.Cut(line, ":")
		for i, pole := range strings.Split(adjectives, "/") {
			for j, group := range strings.Split(nouns, "/") {
				for adjective := range strings.FieldsSeq(pole) {
					for noun := range strings.FieldsSeq(group) {
						effects[[2]string{adjective, noun}] = 1 - 2*int8(i^j)
					}
				}
			}
		}
	}
	return effects
})
