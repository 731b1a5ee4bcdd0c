package corpus

// Tally counts the mentions of one aspect by polarity.
type Tally struct {
	Aspect   string `json:"aspect"`
	Positive int    `json:"positive"`
	Negative int    `json:"negative"`
	Neutral  int    `json:"neutral"`
	// Example is one of the sentences.
	Example string `json:"example,omitempty"`
}

// Add counts one mention.
func (t *Tally) Add(polarity int8) {
	switch {
	case polarity > 0:
		t.Positive++
	case polarity < 0:
		t.Negative++
	default:
		t.Neutral++
	}
}

// Total returns the number of mentions.
func (t *Tally) Total() int { return t.Positive + t.Negative + t.Neutral }
