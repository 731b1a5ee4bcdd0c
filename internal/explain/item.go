package explain

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/parallel"
	"github.com/seer-toolkit/seer/internal/text/screen"
	"github.com/seer-toolkit/seer/models"
	"github.com/seer-toolkit/seer/selection"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

const (
	// maxTasteAspects is how many of an item's most discussed aspects make the
	// vectors of θ, and may be chosen for an automatic demand.
	maxTasteAspects = 256
	// readBlock is how many sentences or reviews one core reads at a time. Only a larger item uses several cores.
	readBlock = 2048
	// mentionBytes is about what a mention costs in memory, beside its rows of δ.
	mentionBytes = 2560
)

// item is an item's reviews, made ready for any user's request. Requests share
// it and only read it, apart from what they add to pools.
type item struct {
	record    *bundle.Record
	sentences []*sentence
	idf       *tfidf.Model
	history   func() *infer.History
	// stated and implied list the mentions by aspect, and discussed lists both.
	stated, implied, discussed map[string][]*mention
	// spellings lists the aspects by their hierarchy.Key.
	spellings map[string][]string
	// aspects are the most discussed first, and aspectIDs are the sentiment model's for them.
	aspects   []string
	aspectIDs []models.Aspect
	// generalCare is an unknown user's care for each of aspects.
	generalCare []float64
	// unsafe lists the mentions whose sentences are masked even in a source.
	unsafe []*mention
	// shortlist has, for each of aspects, its few best mentions.
	shortlist [][]*mention
	// commonComplaints are the aspects of which most reviewers complain.
	commonComplaints []string
	// tastes holds, for each review, its author's taste over aspects, as a unit or zero vector.
	tastes   [][]float64
	byAuthor map[string]int
	// withWord lists the sentences by the hierarchy.Key of each of their words.
	withWord func() map[string][]*sentence
	// hides reports whether a sentence was taken down.
	hides func(sentence string) bool
	pools sync.Map // poolKey to *pool
}

func (e *Engine) readItem(id string) (*item, int, error) {
	record, err := e.store.Record(bundle.Items, id)
	if err != nil {
		return nil, 0, err
	}
	if record == nil {
		// pandas writes whole numbers so in a column that has gaps.
		if params, err := e.store.Params(bundle.Items, id+".0"); err == nil && params != nil {
			return nil, 0, fmt.Errorf("item %q %w, but %q is", id, ErrUnknownItem, id+".0")
		}
		return nil, 0, fmt.Errorf("item %q %w", id, ErrUnknownItem)
	}
	it := &item{record: record, spellings: map[string][]string{}, byAuthor: make(map[string]int, len(record.Reviews))}
	vectors, err := e.readReviewVectors(record)
	if err != nil {
		return nil, 0, err
	}
	it.readSentences(e.screen, vectors)
	it.history = sync.OnceValue(func() *infer.History { return e.ranker.History(record.Mentions) })
	it.hides = func(sentence string) bool { return e.folder.Hides(id, sentence) }
	it.withWord = sync.OnceValue(it.indexWords)
	bytes := entryBytes * len(record.Reviews)
	for aspect, mentions := range it.discussed {
		it.aspects = append(it.aspects, aspect)
		bytes += len(mentions)*mentionBytes + 2*selection.TableBytes(len(mentions)) // δ by tf-idf, and by the network
	}
	slices.SortFunc(it.aspects, func(a, b string) int {
		return cmp.Or(len(it.discussed[b])-len(it.discussed[a]), cmp.Compare(a, b))
	})
	for _, aspect := range it.aspects {
		key := hierarchy.Key(aspect)
		it.spellings[key] = append(it.spellings[key], aspect)
	}
	it.aspects = it.aspects[:min(len(it.aspects), maxTasteAspects)]
	for i, aspect := range it.aspects {
		it.aspectIDs = append(it.aspectIDs, e.sentiment.Aspect(aspect))
		for _, m := range it.discussed[aspect] {
			m.aspectIndex = i
		}
	}
	it.generalCare = make([]float64, len(it.aspectIDs))
	e.sentiment.Care(it.generalCare, nil, record.Params, it.aspectIDs)
	e.countVotes(it)
	if err := e.addOptions(it, vectors); err != nil {
		return nil, 0, err
	}
	for i, review := range record.Reviews {
		if review.User != "" {
			it.byAuthor[review.User] = i
		}
	}
	it.tastes, err = e.readTastes(it)
	return it, bytes + 8*len(it.aspects)*len(it.tastes), err
}

// readSentences groups the mentions by sentence and by aspect, and fits tf-idf on the sentences.
func (it *item) readSentences(screen *screen.Screen, reviews *reviewVectors) {
	type identity struct {
		review int
		text   string
	}
	known := map[identity]*sentence{}
	it.discussed = map[string][]*mention{}
	var texts []string
	index := func(mentions []corpus.Mention, implied bool) map[string][]*mention {
		byAspect := map[string][]*mention{}
		for _, stored := range mentions {
			stored.OpinionSpan = stored.Slot()
			m := &mention{Mention: stored.Readable(), sentence: known[identity{stored.Review, stored.Text}], keyword: keywordOf(stored), implied: implied, aspectIndex: -1}
			if m.sentence == nil {
				m.sentence = &sentence{text: m.Text, review: m.Review, place: len(texts), stored: corpus.Span{Start: stored.Offset, End: stored.Offset + len(stored.Text)}}
				known[identity{stored.Review, stored.Text}] = m.sentence
				it.sentences, texts = append(it.sentences, m.sentence), append(texts, m.Text)
			}
			m.sentence.mentions, byAspect[m.Aspect] = append(m.sentence.mentions, m), append(byAspect[m.Aspect], m)
			if !(corpus.Scores{Unsafe: m.Scores.Unsafe}).Showable() {
				it.unsafe = append(it.unsafe, m)
			}
			it.discussed[m.Aspect] = append(it.discussed[m.Aspect], m)
		}
		return byAspect
	}
	it.stated = index(it.record.Mentions, false)
	it.implied = index(it.record.Implied, true)
	var vectors []tfidf.Vector
	it.idf, vectors = tfidf.Fit(texts)
	parallel.Blocks(len(texts), readBlock, func(first, end int) {
		for i := first; i < end; i++ {
			it.sentences[i].analyse(vectors[i], screen, reviews)
		}
	})
}

// readTastes computes the taste of each review's author, if the review has a sentence.
func (e *Engine) readTastes(it *item) ([][]float64, error) {
	tastes := make([][]float64, len(it.record.Reviews))
	for _, s := range it.sentences {
		tastes[s.review] = []float64{}
	}
	return tastes, parallel.TryBlocks(context.Background(), runtime.GOMAXPROCS(0), len(tastes), readBlock, func(first, end int) error {
		for i := first; i < end; i++ {
			if tastes[i] != nil {
				params, err := e.reviewers.get(it.record.Reviews[i].User)
				if err != nil {
					return err
				}
				tastes[i] = e.taste(params, it)
			}
		}
		return nil
	})
}

func (it *item) indexWords() map[string][]*sentence {
	index, keys := map[string][]*sentence{}, map[string]string{}
	for _, s := range it.sentences {
		for _, word := range s.words {
			key, ok := keys[word]
			if !ok {
				key = hierarchy.Key(word)
				keys[word] = key
			}
			if listed := index[key]; len(listed) == 0 || listed[len(listed)-1] != s {
				index[key] = append(listed, s)
			}
		}
	}
	return index
}

// taste returns a user's taste over the item's aspects, scaled so that the dot
// product of two is their cosine.
func (e *Engine) taste(user *models.Params, it *item) []float64 {
	taste := make([]float64, len(it.aspectIDs))
	e.sentiment.Taste(taste, user, it.record.Params, it.aspectIDs)
	if norm := floats.Norm(taste, 2); norm > 0 {
		floats.Scale(1/norm, taste)
	}
	return taste
}

// theta is the coherence cost of showing a review to a user with some taste.
func (it *item) theta(review int, taste []float64) float64 {
	return max(0, (1-floats.Dot(taste, it.tastes[review]))/2)
}
