// Package instance turns the JSON of a selection instance, as seer select reads
// it, into a [selection.Problem], and a solution back into the instance's terms.
package instance

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/jsonl"
	"github.com/seer-toolkit/seer/selection"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

// Instance is a problem as people write it. Other keys are ignored.
type Instance struct {
	// ID is any JSON value.
	ID        json.RawMessage   `json:"id"`
	Demand    map[string]number `json:"demand"`
	Theta     []number          `json:"theta"`
	Sentences []Sentence        `json:"sentences"`
	// Delta, if given, is δ between all the Sentences, and stands in for their texts.
	Delta []row `json:"delta"`
}

// Sentence is one candidate.
type Sentence struct {
	Review *number `json:"review"`
	Aspect *string `json:"aspect"`
	Text   *string `json:"text"`
	Cost   float64 `json:"cost"`
}

// number is a float64 that reads null as NaN, where encoding/json would leave a 0.
type number float64

func (n *number) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if string(text) == "null" {
		x = math.NaN()
	} else if err != nil {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("value %.40s", text), Type: reflect.TypeFor[float64]()}
	}
	*n = number(x)
	return nil
}

// count returns n if it is a whole number that is not negative. 2.0 will do.
func (n number) count() (int, bool) {
	return int(n), n >= 0 && n <= math.MaxInt32 && float64(n) == math.Trunc(float64(n))
}

type row []number

func (r row) floats() []float64 {
	values := make([]float64, len(r))
	for i, x := range r {
		values[i] = float64(x)
	}
	return values
}

// Parse reads and checks an instance. Its ID is set even after most errors.
func Parse(text []byte) (Instance, error) {
	var in Instance
	if !utf8.Valid(text) {
		return in, errors.New("the line has bytes that are not UTF-8")
	}
	err := json.Unmarshal(text, &in)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return in, jsonl.Reword(err)
	}
	const hint = "each line must be one whole JSON object"
	switch {
	case !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")):
		return in, errors.New(hint)
	case err != nil:
		return in, fmt.Errorf("%w; %s", err, hint)
	}
	return in, in.check()
}

func (in *Instance) check() error {
	switch {
	case in.Demand == nil:
		return errors.New(`"demand" is missing; it is an object such as {"sound":1}`)
	case in.Sentences == nil:
		return errors.New(`"sentences" is missing; it lists objects such as {"review":0,"aspect":"sound","text":"..."}`)
	case in.Theta == nil:
		return errors.New(`"theta" is missing; it lists the cost of each review`)
	case in.Delta != nil && len(in.Delta) != len(in.Sentences):
		return fmt.Errorf("delta has %d rows, but there are %d sentences", len(in.Delta), len(in.Sentences))
	}
	for _, name := range in.aspects() {
		if _, ok := in.Demand[name].count(); !ok {
			return fmt.Errorf("the demand for %q is %v, not a whole number from 0 up", name, in.Demand[name])
		}
	}
	for i, s := range in.Sentences {
		if err := in.checkSentence(s); err != nil {
			return fmt.Errorf("sentences[%d] %w", i, err)
		}
	}
	return nil
}

func (in *Instance) checkSentence(s Sentence) error {
	switch {
	case s.Review == nil:
		return errors.New(`has no "review"`)
	case s.Aspect == nil:
		return errors.New(`has no "aspect"`)
	case s.Text == nil && in.Delta == nil:
		return errors.New(`has no "text", and the instance has no "delta"`)
	case s.Cost < 0 || s.Cost > selection.MaxCost:
		return fmt.Errorf("has cost %v, not a number from 0 to %g", s.Cost, selection.MaxCost)
	}
	if r, ok := s.Review.count(); !ok || r >= len(in.Theta) {
		return fmt.Errorf("has review %v, not an index, from 0, of the %d values of theta", *s.Review, len(in.Theta))
	}
	return nil
}

// aspects returns the names in Demand, in the order of the problem's aspects.
func (in *Instance) aspects() []string { return slices.Sorted(maps.Keys(in.Demand)) }

// members lists the sentences of each demanded aspect. A name that is not in
// Demand as it stands is looked for there without regard to case and spacing.
func (in *Instance) members() map[string][]int {
	members, spellings := make(map[string][]int), make(map[string]string)
	for _, name := range in.aspects() {
		spellings[corpus.Name(name)] = name
	}
	for i, s := range in.Sentences {
		name := *s.Aspect
		_, demanded := in.Demand[name]
		if !demanded {
			name, demanded = spellings[corpus.Name(name)]
		}
		if demanded {
			members[name] = append(members[name], i)
		}
	}
	return members
}

// Problem builds δ for a parsed instance, and returns its problem. The aspects are
// those of Demand, sorted by name. tf-idf is fitted on all the sentences, whether
// their aspect is demanded or not.
func (in *Instance) Problem(ctx context.Context) (selection.Problem, error) {
	p := selection.Problem{Theta: row(in.Theta).floats()}
	distances, members := in.measure(ctx), in.members()
	for _, name := range in.aspects() {
		a := selection.Aspect{Demand: int(in.Demand[name])}
		for _, i := range members[name] {
			s := in.Sentences[i]
			a.Candidates = append(a.Candidates, selection.Candidate{Review: int(*s.Review), Cost: s.Cost})
		}
		var err error
		if a.Distances, err = distances(members[name]); err != nil {
			return p, err
		}
		p.Aspects = append(p.Aspects, a)
	}
	return p, nil
}

// measure returns the function that gives δ between some of the sentences.
func (in *Instance) measure(ctx context.Context) func(members []int) (*selection.Distances, error) {
	if in.Delta != nil {
		matrix := make([][]float64, len(in.Delta))
		for s, r := range in.Delta {
			matrix[s] = r.floats()
		}
		return func(members []int) (*selection.Distances, error) { return selection.FromSubmatrix(matrix, members) }
	}
	texts := make([]string, len(in.Sentences))
	for i, s := range in.Sentences {
		texts[i] = *s.Text
	}
	_, vectors := tfidf.Fit(texts)
	return func(members []int) (*selection.Distances, error) {
		own := make([]tfidf.Vector, len(members))
		for j, i := range members {
			own[j] = vectors[i]
		}
		return selection.FromTFIDF(ctx, own), nil
	}
}

// Choice is a solution in the terms of its instance.
type Choice struct {
	// Selected has indexes of Sentences, in increasing order.
	Selected []int `json:"selected"`
	// Unmet is the demand that there were no sentences for.
	Unmet map[string]int `json:"unmet"`
	// Undemanded counts the sentences whose aspect is not in Demand.
	Undemanded int `json:"undemanded"`
}

// Choice translates a solution to the instance's Problem.
func (in *Instance) Choice(s selection.Solution) Choice {
	c, members := Choice{[]int{}, map[string]int{}, len(in.Sentences)}, in.members()
	for k, name := range in.aspects() {
		c.Undemanded -= len(members[name])
		for _, j := range s.Selected[k] {
			c.Selected = append(c.Selected, members[name][j])
		}
		if short := int(in.Demand[name]) - len(s.Selected[k]); short > 0 {
			c.Unmet[name] = short
		}
	}
	slices.Sort(c.Selected)
	return c
}
