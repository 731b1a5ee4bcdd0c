// Package substitute rewords the opinions of chosen sentences for one user:
// Algorithm 2 of Le & Lauw (IJCAI 2020), and the rules that keep it faithful.
package substitute

import (
	"math"

	"github.com/seer-toolkit/seer/corpus"
)

// TopWords is how many of the ranker's best words Algorithm 2 tries.
const TopWords = 10

// minGain is the least fall in cost that is not rounding.
const minGain = 1e-6

// Edit is a sentence with another word for its opinion.
type Edit struct {
	Opinion string
	Text    string
	// Span is the place of the new word in Text.
	Span corpus.Span
}

// Verbatim puts word in the slot with no further thought, as the paper does.
func Verbatim(text string, slot corpus.Span, word string) Edit {
	return splice(text[:slot.Start], word, corpus.Spoken(word), text[slot.End:])
}

func splice(before, opinion, written, after string) Edit {
	return Edit{opinion, before + written + after, corpus.Span{Start: len(before), End: len(before) + len(written)}}
}

// Chosen is a chosen sentence of one aspect, and the ways to reword it.
type Chosen struct {
	// Candidate is its index among the aspect's candidates.
	Candidate int
	// Delta holds δ from it to each candidate, and EditDeltas the same for each edit.
	Delta      []float64
	EditDeltas [][]float64
}

// Improve is Algorithm 2 for the chosen sentences of one aspect. For each in
// turn it finds the edit that most lowers the representation cost, if any does
// and allow(sentence, edit) agrees, and calls keep with it. An edited sentence
// still stands for its original at no cost. Improve returns the cost saved.
func Improve(chosen []Chosen, allow func(sentence, edit int) bool, keep func(sentence, edit int)) (saved float64) {
	rows := make([][]float64, len(chosen))
	for s := range chosen {
		rows[s] = chosen[s].Delta
	}
	for s, sentence := range chosen {
		if len(sentence.EditDeltas) == 0 {
			continue
		}
		others := nearestOfOthers(chosen, rows, s)
		before := representation(others, rows[s])
		best, least := -1, before-minGain
		for e, row := range sentence.EditDeltas {
			if cost := representation(others, row); cost < least && allow(s, e) {
				best, least = e, cost
			}
		}
		if best >= 0 {
			keep(s, best)
			rows[s] = sentence.EditDeltas[best]
			saved += before - least
		}
	}
	return saved
}

// nearestOfOthers returns what each candidate costs without the help of sentence s.
func nearestOfOthers(chosen []Chosen, rows [][]float64, s int) []float64 {
	nearest := make([]float64, len(rows[s]))
	for j := range nearest {
		nearest[j] = math.Inf(1)
		for other, row := range rows {
			if other != s {
				nearest[j] = min(nearest[j], row[j])
			}
		}
	}
	for _, sentence := range chosen {
		nearest[sentence.Candidate] = 0
	}
	return nearest
}

func representation(others, row []float64) (cost float64) {
	for j, delta := range row {
		cost += min(others[j], delta)
	}
	return cost
}
