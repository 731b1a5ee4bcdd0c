package explain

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

// How much memory, roughly, an Engine keeps of the items and users it has read.
const (
	itemCacheBytes = 256 << 20
	userCacheBytes = 64 << 20
)

// Engine holds the parts of an open model that the stages read. It is safe for concurrent use.
type Engine struct {
	folder     *bundle.Bundle
	view       bundle.View
	store      bundle.Store
	sentiment  models.Model
	tree       *hierarchy.Tree
	style      wording.Style
	vectoriser *wording.Vectoriser
	weights    relevanceWeights
	ranker     *infer.Ranker
	// encoder is nil until judge has been called.
	encoder    *infer.Encoder
	screen     *screen.Screen
	pairModels pairModels

	items     *cache[*item]
	users     *cache[*user]
	reviewers *cache[*models.Params]
	// These are made when a request first needs them.
	extractor func() *extract.Extractor
	judge     func() (*extract.Judge, error)
	catalogue func() (*catalogue, error)
}

// OpenOptions are the settings of an Engine.
type OpenOptions struct {
	// Runtime is the onnxruntime library or its folder, or "" to look for it.
	Runtime string
	View    bundle.View
}

// NewEngine reads the small parts of a model. It takes over folder, and closes it on failure.
func NewEngine(folder *bundle.Bundle, opts OpenOptions) (*Engine, error) {
	e := &Engine{folder: folder, view: opts.View, store: folder.Store(opts.View)}
	var errs [5]error
	var learnt extract.Learnt
	var network sync.WaitGroup
	network.Go(func() {
		// Requests run side by side, so each keeps to one thread.
		e.ranker, errs[0] = infer.Open(folder.Bytes(bundle.Network), folder.Bytes(bundle.Vocabulary), infer.Options{Runtime: opts.Runtime, Threads: 1})
	})
	e.sentiment, errs[1] = folder.Sentiment(opts.View)
	e.tree, errs[2] = folder.Tree()
	errs[3] = folder.Decode(bundle.Wording, &e.style)
	errs[4] = folder.Decode(bundle.Extractor, &learnt)
	e.screen = screen.New(learnt.Custom.Withhold)
	e.vectoriser, e.weights = e.style.Vectoriser(), defaultWeights
	e.weights.automatic.decode(e.style.Weights["automatic"])
	e.weights.stated.decode(e.style.Weights["stated"])
	lexicon.English() // every item needs it, and loading the network leaves time to build it
	network.Wait()
	if err := errors.Join(errs[:]...); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	e.pairModels.open = map[Delta]pairModel{}
	e.items = newCache(itemCacheBytes, e.readItem)
	e.users = newCache(userCacheBytes, e.readUser)
	e.reviewers = newCache(userCacheBytes, e.readReviewer)
	e.extractor = sync.OnceValue(func() *extract.Extractor { return extract.New(learnt) })
	e.judge = sync.OnceValues(func() (*extract.Judge, error) {
		learnt, err := folder.Learnt() // with its networks, which nothing else here needs
		if err != nil {
			return nil, err
		}
		if learnt.Encoder != nil {
			if e.encoder, err = infer.OpenEncoder(learnt.Encoder.Name, infer.Options{Runtime: opts.Runtime, Threads: 1}); err != nil {
				return nil, err
			}
		}
		return extract.NewJudge(learnt, e.encoder)
	})
	e.catalogue = sync.OnceValues(e.readCatalogue)
	return e, nil
}

// Close frees the network and the folder.
func (e *Engine) Close() (err error) {
	if e.ranker != nil {
		err = e.ranker.Close()
	}
	return errors.Join(err, e.encoder.Close(), e.folder.Close())
}
