// Package seer explains a recommendation in real reviewers' sentences, chosen
// and worded for one user, after Le & Lauw, "Synthesizing Aspect-Driven
// Recommendation Explanations from Reviews", IJCAI 2020.
//
// [Open] a model folder that `seer train` wrote, and call [Model.Explain]. The
// command line, the server and the evaluation all take this one path.
package seer

import (
	"errors"
	"sync"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
	"github.com/seer-toolkit/seer/internal/text/screen"
	"github.com/seer-toolkit/seer/models"
)

// How much memory, roughly, a Model keeps of the items and users it has read.
const (
	itemCacheBytes = 256 << 20
	userCacheBytes = 64 << 20
)

// Model is an open model folder. It is safe for concurrent use, and keeps
// answering from the same model if the folder is trained again.
type Model struct {
	folder    *bundle.Bundle
	view      bundle.View
	sentiment models.Model
	tree      *hierarchy.Tree
	style     *wording.Style
	ranker    *infer.Ranker
	screen    *screen.Screen

	items     *cache[*item]
	users     *cache[*user]
	reviewers *cache[*models.Params]
	// These are read when a request first needs them.
	extractor func() (*extract.Extractor, error)
	catalogue func() (*catalogue, error)
}

// An OpenOption changes how Open works.
type OpenOption func(*openOptions)

type openOptions struct {
	runtime string
	view    bundle.View
}

// WithRuntime names the onnxruntime library, or its folder. Without it, the
// library is found as `seer setup` finds it.
func WithRuntime(path string) OpenOption { return func(o *openOptions) { o.runtime = path } }

// TrainOnly hides the validation and test reviews, and all that was learnt from
// them, so that explanations can be scored against them.
func TrainOnly() OpenOption { return func(o *openOptions) { o.view = bundle.TrainOnly } }

// Open opens the model in dir. Its time does not depend on the number of
// reviews: an item's are read, and verified, when a request first needs them.
func Open(dir string, options ...OpenOption) (*Model, error) {
	var opts openOptions
	for _, option := range options {
		option(&opts)
	}
	folder, err := bundle.Open(dir)
	if err != nil {
		return nil, err
	}
	m := &Model{folder: folder, view: opts.view, style: new(wording.Style)}
	var errs [5]error
	var learnt struct{ Custom lexicon.Custom }
	var network sync.WaitGroup
	network.Go(func() {
		// Requests run side by side, so each keeps to one thread.
		m.ranker, errs[0] = infer.Open(folder.Bytes(bundle.Network), folder.Bytes(bundle.Vocabulary), infer.Options{Runtime: opts.runtime, Threads: 1})
	})
	m.sentiment, errs[1] = folder.Sentiment(opts.view)
	m.tree, errs[2] = folder.Tree()
	errs[3] = folder.Decode(bundle.Wording, m.style)
	errs[4] = folder.Decode(bundle.Extractor, &learnt)
	m.screen = screen.New(learnt.Custom.Withhold)
	network.Wait()
	if err := errors.Join(errs[:]...); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	m.items = newCache(itemCacheBytes, m.readItem)
	m.users = newCache(userCacheBytes, m.readUser)
	m.reviewers = newCache(userCacheBytes, m.readReviewer)
	m.extractor, m.catalogue = sync.OnceValues(m.readExtractor), sync.OnceValues(m.readCatalogue)
	return m, nil
}

// Close frees the model. No other call may be under way, or come later.
func (m *Model) Close() (err error) {
	if m.ranker != nil {
		err = m.ranker.Close()
	}
	return errors.Join(err, m.folder.Close())
}

// Folder gives the model's files: its manifest, its reviews and its aspect tree.
// They belong to the model, which closes them.
func (m *Model) Folder() *bundle.Bundle { return m.folder }
