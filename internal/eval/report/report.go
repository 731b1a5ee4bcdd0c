// Package report writes all that is known of a model's quality as one HTML file,
// which needs no network and runs no script.
package report

import (
	"context"
	_ "embed" // the page, its style and the paper's figures
	"encoding/json"
	"fmt"
	"html/template"
	"io"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/eval"
	"github.com/seer-toolkit/seer/internal/plain"
	"github.com/seer-toolkit/seer/internal/progress"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
	"github.com/seer-toolkit/seer/internal/text/screen"
	"github.com/seer-toolkit/seer/train"
)

var (
	//go:embed report.html
	pageSource string
	//go:embed report.css
	style string
	//go:embed published.json
	publishedJSON []byte
)

const errorsShown = 15

// Options says how to make a report.
type Options struct {
	// Name is what the page calls the model.
	Name string
	// Runtime is the onnxruntime library or its folder, or "" to look for it.
	Runtime string
	Seed    uint64
	Log     *progress.Log
}

// results is what the page shows. Its methods arrange that for the template.
type results struct {
	Name         string
	Manifest     *bundle.Manifest
	Network      train.Trained
	Explanations *eval.ExplanationScores
	Opinions     *eval.OpinionScores
	Errors       []eval.OpinionError
	Sentiment    *eval.SentimentScores
	Paper        published
	aspects      *hierarchy.Summary
	corpus       *corpus.Corpus
	screen       *screen.Screen
}

// published holds the paper's figures by measure and row, one for each category.
type published struct {
	Categories []string
	Figures    map[string]map[string][]float64
}

// Write evaluates a model, which must be open with seer.TrainOnly, on its test
// reviews, and writes the page.
func Write(ctx context.Context, w io.Writer, model *seer.Model, opts Options) error {
	f, err := evaluate(ctx, model, opts)
	if err != nil {
		return err
	}
	page, err := template.New("report").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"spoken": corpus.Spoken, "count": count, "masked": f.screen.Mask,
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(plain.Lines(w), f)
}

func evaluate(ctx context.Context, model *seer.Model, opts Options) (f *results, err error) {
	folder := bundle.Of(model)
	f = &results{Name: opts.Name, Manifest: folder.Manifest}
	if err := json.Unmarshal(publishedJSON, &f.Paper); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(f.Manifest.Metrics["network"], &f.Network); err != nil {
		return nil, fmt.Errorf("the manifest's record of the network: %w", err)
	}
	var extractor struct{ Custom lexicon.Custom }
	if err := folder.Decode(bundle.Extractor, &extractor); err != nil {
		return nil, err
	}
	f.screen = screen.New(extractor.Custom.Withhold)
	if f.corpus, err = folder.Corpus(); err != nil {
		return nil, err
	}
	f.Explanations, err = eval.Explanations(ctx, model, f.corpus, eval.ExplanationOptions{Seed: opts.Seed, Progress: opts.Log.Step("explaining", "reviews")})
	if err != nil {
		return nil, err
	}
	if f.Opinions, err = eval.Opinions(ctx, folder, eval.OpinionOptions{Runtime: opts.Runtime, Seed: opts.Seed, Log: opts.Log}); err != nil {
		return nil, err
	}
	if f.Errors, err = f.Opinions.Worst(ctx, model, f.corpus, f.screen, errorsShown); err != nil {
		return nil, err
	}
	if f.Sentiment, err = eval.Sentiment(ctx, folder, opts.Log); err != nil {
		return nil, err
	}
	f.aspects, err = model.Aspects("", 0)
	return f, err
}
