// Package tfidf turns texts into the vectors that scikit-learn's
// TfidfVectorizer makes with its default settings.
//
// A term is a run of two or more letters, numbers or underscores, in lower
// case. Its weight in a text is its count there times
//
//	idf = ln((1 + texts) / (1 + texts that have it)) + 1
//
// and each vector is scaled to unit length.
package tfidf

import (
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Entry is the weight of one term.
type Entry struct {
	Term   int
	Weight float64
}

// Vector lists a text's terms in increasing order. It has unit length, or is
// empty when the text has no known term.
type Vector []Entry

// Cosine returns the cosine of two vectors of one Model. It is 0 if either is empty.
func Cosine(a, b Vector) float64 {
	var sum float64
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].Term < b[0].Term:
			a = a[1:]
		case a[0].Term > b[0].Term:
			b = b[1:]
		default:
			sum += a[0].Weight * b[0].Weight
			a, b = a[1:], b[1:]
		}
	}
	return sum
}

// Model is a fitted vocabulary with its idf. It is safe for concurrent use.
type Model struct {
	ids map[string]int
	idf []float64
	// texts is how many it was fitted on.
	texts int
}

// Fit fits a Model on texts, and returns it with the vector of each text.
func Fit(texts []string) (*Model, []Vector) {
	m := &Model{ids: make(map[string]int), texts: len(texts)}
	vectors := make([]Vector, len(texts))
	var ids []int
	for i, text := range texts {
		ids = ids[:0]
		for term := range terms(text) {
			id, known := m.ids[term]
			if !known {
				id = len(m.idf)
				m.ids[strings.Clone(term)] = id
				m.idf = append(m.idf, 0)
			}
			ids = append(ids, id)
		}
		vectors[i] = count(ids)
		for _, e := range vectors[i] {
			m.idf[e.Term]++
		}
	}
	for id, frequency := range m.idf {
		m.idf[id] = math.Log(float64(1+len(texts))/(1+frequency)) + 1
	}
	for _, v := range vectors {
		m.weigh(v, 0)
	}
	return m, vectors
}

// Vector returns the vector of any text under the fitted idf. As in
// scikit-learn's transform, a term that Fit did not see is left out, so that it
// adds nothing to the vector's length either.
func (m *Model) Vector(text string) Vector { return m.vector(text, 0) }

// VectorAsAdded is [Model.Vector], but a term that Fit did not see has the weight that
// fitting again with this text would give it. It matches no other text, so it lowers
// every cosine, and the vector's known terms are then shorter than 1.
func (m *Model) VectorAsAdded(text string) Vector {
	return m.vector(text, math.Log(float64(2+m.texts)/2)+1)
}

func (m *Model) vector(text string, unseenIDF float64) Vector {
	ids, unseen := make([]int, 0, 64), 0.0
	for term := range terms(text) {
		if id, known := m.ids[term]; known {
			ids = append(ids, id)
		} else {
			unseen += unseenIDF * unseenIDF
		}
	}
	return m.weigh(count(ids), unseen)
}

// Bytes estimates the memory that m holds.
func (m *Model) Bytes() int {
	const perTerm = 64 // a map slot, a short string and an idf
	return perTerm * len(m.idf)
}

// count sorts ids and returns how often each occurs.
func count(ids []int) Vector {
	slices.Sort(ids)
	v := make(Vector, 0, len(ids))
	for i, id := range ids {
		if i == 0 || id != ids[i-1] {
			v = append(v, Entry{Term: id})
		}
		v[len(v)-1].Weight++
	}
	return v
}

// weigh turns counts into a unit tf-idf vector, in place. The squared weights of
// the terms that v leaves out add up to squares.
func (m *Model) weigh(v Vector, squares float64) Vector {
	for i := range v {
		v[i].Weight *= m.idf[v[i].Term]
		squares += v[i].Weight * v[i].Weight
	}
	length := math.Sqrt(squares)
	for i := range v {
		v[i].Weight /= length
	}
	return v
}

// terms yields the matches of Python's (?u)\b\w\w+\b in text.lower().
func terms(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(lower(text), separates) {
			if _, first := utf8.DecodeRuneInString(word); first < len(word) && !yield(word) {
				return
			}
		}
	}
}

func separates(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) }

// lower is Python's str.lower, which differs from strings.ToLower on two letters.
func lower(text string) string {
	if strings.Contains(text, "İ") || strings.Contains(text, "Σ") {
		return cases.Lower(language.Und).String(text)
	}
	return strings.ToLower(text)
}
