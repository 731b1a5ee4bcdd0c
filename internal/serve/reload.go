package serve

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/bundle"
)

const (
	// idDigits is how much of its manifest's checksum names a model.
	idDigits = 12
	// retryPolls is how many polls pass before a model that failed to open is
	// tried again. Its files may still have been on their way.
	retryPolls = 10
)

// model is one of the models that a folder has held.
type model struct {
	*seer.Model
	id           string
	items, users func() ([]string, error)
	busy         sync.WaitGroup
}

// models lends out a folder's newest whole model, and closes each older one
// once the last request has given it back.
type models struct {
	dir     string
	opts    *Options
	metrics *metrics
	asked   chan struct{}
	closing sync.WaitGroup

	mu      sync.RWMutex
	current *model
}

func openModels(dir string, opts *Options, metrics *metrics) (*models, error) {
	m := &models{dir: dir, opts: opts, metrics: metrics, asked: make(chan struct{}, 1)}
	return m, m.load()
}

// borrow returns the current model, or nil after close. The caller must release it.
func (m *models) borrow() *model {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.current != nil {
		m.current.busy.Add(1)
	}
	return m.current
}

func (m *model) release() { m.busy.Done() }

// load makes the folder's model the current one, if every byte of it is right.
func (m *models) load() error {
	opened, err := seer.Open(m.dir, seer.WithRuntime(m.opts.Runtime))
	if err != nil {
		return err
	}
	folder := bundle.Of(opened)
	if err := folder.Verify(); err != nil {
		return errors.Join(err, opened.Close())
	}
	lister := func(kind bundle.Kind) func() ([]string, error) {
		return sync.OnceValues(func() ([]string, error) {
			ids, _, err := folder.Store(bundle.All).List(kind)
			return ids, err
		})
	}
	next := &model{Model: opened, id: folder.Manifest.Checksum[:idDigits], items: lister(bundle.Items), users: lister(bundle.Users)}
	m.replace(next)
	m.metrics.loaded(next.id)
	m.opts.Log.Info("model loaded", "model", next.id, "items", folder.Manifest.Counts.Items, "reviews", folder.Manifest.Counts.Reviews)
	return nil
}

func (m *models) replace(next *model) {
	m.mu.Lock()
	defer m.mu.Unlock()
	old := m.current
	if m.current = next; old == nil {
		return
	}
	m.closing.Go(func() {
		old.busy.Wait()
		if err := old.Close(); err != nil {
			m.opts.Log.Error("model not closed", "model", old.id, m.opts.cause(err))
		} else {
			m.opts.Log.Debug("model closed", "model", old.id)
		}
	})
}

// close returns once every model is closed. watch must have ended.
func (m *models) close() {
	m.replace(nil)
	m.closing.Wait()
}

// watch loads each new model of the folder, until ctx ends.
func (m *models) watch(ctx context.Context) {
	poll := time.NewTicker(m.opts.Poll)
	defer poll.Stop()
	var last refusal
	for {
		select {
		case <-ctx.Done():
			return
		case <-m.asked:
			m.try(m.folderID(), &last, true)
		case <-poll.C:
			last.polls++
			if id := m.folderID(); id == m.current.id { // only this goroutine changes current
				last = refusal{}
				m.metrics.stale.Set(0)
			} else if last.cause == "" || id != last.id || last.polls >= retryPolls {
				m.try(id, &last, false)
			}
		}
	}
}

// refusal is the last failure to load, and the polls since.
type refusal struct {
	id, cause string
	polls     int
}

// folderID returns the id of the folder's model, or "" if its manifest cannot be read.
func (m *models) folderID() string {
	manifest, err := bundle.ReadManifest(m.dir)
	if err != nil {
		return "" // load says why
	}
	return manifest.Checksum[:idDigits]
}

// try loads the folder's model. It logs a failure that is news, or was asked for.
func (m *models) try(id string, last *refusal, asked bool) {
	err := m.load()
	if err == nil {
		*last = refusal{}
		return
	}
	if asked || err.Error() != last.cause {
		m.metrics.refused()
		m.opts.Log.Error("model not loaded", slog.String("still_serving", m.current.id), m.opts.cause(err))
	}
	*last = refusal{id: id, cause: err.Error()}
}
