// Package report writes all that is known of a model's quality as one HTML file,
// which needs no network and runs no script.
package report

import (
	"cmp"
	"context"
	_ "embed" // the page, its style and the paper's figures
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"strings"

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
	// Methods run under the stated demand, besides the default ones.
	Methods []string
	// Runtime is the onnxruntime library or its folder, or "" to look for it.
	Runtime string
	// Sample is about the most reviews to read, or 0 for eval.DefaultSample.
	Sample int
	Seed   uint64
	Log    *progress.Log
}

// results is what the page shows. Its methods arrange that for the template.
type results struct {
	Name     string
	Manifest *bundle.Manifest
	Network  train.Trained
	// Automatic and Stated are the scores of explanations under each demand.
	Automatic, Stated *eval.ExplanationScores
	Opinions          *eval.OpinionScores
	Errors            []eval.OpinionError
	Sentiment         *eval.SentimentScores
	Paper             published
	aspects           *hierarchy.Summary
	titles            map[string]string
	reviews           *eval.Data
	screen            *screen.Screen
}

// Write evaluates the model in dir on its test reviews, and writes the page.
func Write(ctx context.Context, w io.Writer, dir string, opts Options) error {
	f, err := evaluate(ctx, dir, opts)
	if err != nil {
		return err
	}
	page, err := template.New("report").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"spoken": corpus.Spoken, "count": count, "masked": f.screen.Mask, "prose": prose,
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(plain.Lines(w), f)
}

// prose escapes a text of the page's own, and sets what it has in `backquotes` as code.
func prose(text string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(text), "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return template.HTML(strings.Join(parts, ""))
}

func evaluate(ctx context.Context, dir string, opts Options) (f *results, err error) {
	model, err := seer.Open(dir, seer.TrainOnly(), seer.WithRuntime(opts.Runtime))
	if err != nil {
		return nil, err
	}
	defer model.Close()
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
	if f.titles, err = folder.Store(bundle.All).Titles(); err != nil {
		return nil, err
	}
	data, err := eval.Load(ctx, folder, cmp.Or(opts.Sample, eval.DefaultSample))
	if err != nil {
		return nil, err
	}
	experiment, err := eval.NewExperiment(ctx, model, data)
	if err != nil {
		return nil, err
	}
	f.reviews = data
	explain := func(demand eval.Demand, also ...string) (*eval.ExplanationScores, error) {
		step := opts.Log.Step("explaining with the "+string(demand)+" demand", "reviews")
		return experiment.Explanations(ctx, eval.ExplanationOptions{Demand: demand, Also: also, Seed: opts.Seed, Progress: step, Log: opts.Log})
	}
	if f.Automatic, err = explain(eval.Automatic); err != nil {
		return nil, err
	}
	if f.Stated, err = explain(eval.Stated, opts.Methods...); err != nil {
		return nil, err
	}
	if f.Opinions, err = eval.Opinions(ctx, data, eval.OpinionOptions{Runtime: opts.Runtime, Seed: opts.Seed, Log: opts.Log}); err != nil {
		return nil, err
	}
	if f.Errors, err = f.Opinions.Worst(ctx, model, &data.Corpus, f.screen, errorsShown); err != nil {
		return nil, err
	}
	if f.Sentiment, err = eval.Sentiment(ctx, data, opts.Log); err != nil {
		return nil, err
	}
	f.aspects, err = allAspects(dir, opts.Runtime)
	return f, err
}

// allAspects counts the aspects over the reviews of every split, as `seer aspects` does.
func allAspects(dir, runtime string) (*hierarchy.Summary, error) {
	model, err := seer.Open(dir, seer.WithRuntime(runtime))
	if err != nil {
		return nil, err
	}
	defer model.Close()
	return model.Aspects("", 0)
}
