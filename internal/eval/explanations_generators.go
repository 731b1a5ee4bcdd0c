package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
	"github.com/seer-toolkit/seer/internal/generate"
	"github.com/seer-toolkit/seer/internal/parallel"
)

// generator returns the method of a text generator.
func generator(kind generate.Kind) method {
	return method{name: string(kind), kind: kind, automatic: true, named: true}
}

// closeGenerators frees those of the methods that have been trained.
func closeGenerators(methods []method) (err error) {
	for _, m := range methods {
		if m.generator != nil {
			err = errors.Join(err, m.generator.Close())
		}
	}
	return err
}

// generate has a generator write a sentence for each unit of a request's demand, or for each aspect that it plans.
func (e *Experiment) generate(ctx context.Context, g *generate.Generator, asked []baseline.Request) ([][]baseline.Sentence, error) {
	requests := make([]generate.Request, len(asked))
	for i, r := range asked {
		if requests[i] = (generate.Request{User: r.User, Item: r.Item}); r.Demand == nil {
			requests[i].Aspects = g.Plan(r.User, r.Item, r.Length)
		}
		for _, aspect := range r.Aspects() {
			requests[i].Aspects = append(requests[i].Aspects, slices.Repeat([]string{aspect}, r.Demand[aspect])...)
		}
	}
	written, err := g.Write(ctx, requests)
	explanations := make([][]baseline.Sentence, len(asked))
	for i, texts := range written {
		for _, text := range texts {
			explanations[i] = append(explanations[i], e.read(text))
		}
	}
	return explanations, err
}

// read finds the claims of a sentence that has no labels, by the rules of extraction.
func (e *Experiment) read(text string) baseline.Sentence {
	s := baseline.Sentence{Text: text, Polarities: map[string]int{}, Unlabelled: true}
	for _, m := range e.extractor.Mentions(text) {
		// The rules name an aspect in the singular, and a profile may not.
		if forms := e.tree.Forms(m.Aspect); len(forms) > 0 {
			s.Polarities[forms[0]] += int(m.Polarity)
		}
	}
	return s
}

// readClaims returns what the rules read in the reviews' sentences, with the first split that has each
// claim. The rules and the labels often differ, so by the labels alone even a copied sentence could be unattested.
func (e *Experiment) readClaims() map[claim]corpus.Split {
	byReview := make([][]claim, len(e.sentences))
	parallel.For(len(byReview), func(r int) {
		for _, s := range e.sentences[r] {
			for aspect, polarity := range e.read(s.Text).Polarities {
				byReview[r] = append(byReview[r], claim{e.Corpus.Reviews[r].Item, aspect, cmp.Compare(polarity, 0)})
			}
		}
	})
	splits := map[claim]corpus.Split{}
	for r, claims := range byReview {
		for _, c := range claims {
			if split, known := splits[c]; !known || e.Corpus.Reviews[r].Split < split {
				splits[c] = e.Corpus.Reviews[r].Split
			}
		}
	}
	return splits
}
