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
	// tried again, in case it was still being copied.
	retryPolls = 10
)

// model is one loaded version of the folder.
type model struct {
	*seer.Model
	listings
	id    string
	inUse sync.WaitGroup
}

// reloader holds a folder's newest valid model. It counts the requests that use each
// model, and closes a replaced one when the last of them has finished.
type reloader struct {
	dir             string
	opts            *Options
	metrics         *folderMetrics
	reloadRequested chan struct{}
	closing         sync.WaitGroup

	mu      sync.RWMutex
	current *model
}

// acquire returns the current model, or nil after close. The caller must release it.
func (m *reloader) acquire() *model {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.current != nil {
		m.current.inUse.Add(1)
	}
	return m.current
}

func (m *model) release() { m.inUse.Done() }

// load makes the folder's model the current one, if it passes verification.
func (m *reloader) load() error {
	opened, err := seer.Open(m.dir, seer.WithRuntime(m.opts.Runtime))
	if err != nil {
		return err
	}
	folder := bundle.Of(opened)
	var verified []*bundle.Bundle
	if m.current != nil { // only one goroutine loads, so this needs no lock
		verified = append(verified, bundle.Of(m.current.Model)) // an update leaves its base as it is
	}
	if err := folder.Verify(verified...); err != nil {
		return errors.Join(err, opened.Close())
	}
	next := &model{Model: opened, id: folder.Manifest.Checksum[:idDigits], listings: newListings(opened)}
	m.replace(next)
	m.metrics.loaded(next.id)
	m.opts.Log.Info("model loaded", "model", next.id, "items", folder.Manifest.Counts.Items, "reviews", folder.Manifest.Counts.Reviews)
	return nil
}

func (m *reloader) replace(next *model) {
	m.mu.Lock()
	defer m.mu.Unlock()
	old := m.current
	if m.current = next; old == nil {
		return
	}
	m.closing.Go(func() {
		old.inUse.Wait()
		if err := old.Close(); err != nil {
			m.opts.Log.Error("model not closed", "model", old.id, m.opts.errorAttr(err))
		} else {
			m.opts.Log.Debug("model closed", "model", old.id)
		}
	})
}

// close returns once every model is closed. watch must have ended.
func (m *reloader) close() {
	m.replace(nil)
	m.closing.Wait()
}

// watch loads each new model of the folder, until ctx ends.
func (m *reloader) watch(ctx context.Context) {
	poll := time.NewTicker(m.opts.Poll)
	defer poll.Stop()
	var last loadFailure
	for {
		select {
		case <-ctx.Done():
			return
		case <-m.reloadRequested:
			m.try(m.folderID(), &last, true)
		case <-poll.C:
			last.polls++
			if id := m.folderID(); id == m.current.id { // only this goroutine changes current
				last = loadFailure{}
				m.metrics.stale.Set(0)
			} else if last.cause == "" || id != last.id || last.polls >= retryPolls {
				m.try(id, &last, false)
			}
		}
	}
}

// loadFailure is the last failure to load, and the polls since.
type loadFailure struct {
	id, cause string
	polls     int
}

// folderID returns the id of the folder's model, or "" if its manifest cannot be read.
func (m *reloader) folderID() string {
	manifest, err := bundle.ReadManifest(m.dir)
	if err != nil {
		return "" // load says why
	}
	return manifest.Checksum[:idDigits]
}

// try loads the folder's model. It logs a failure if its cause is new, or if Reload asked for the load.
func (m *reloader) try(id string, last *loadFailure, reloadRequested bool) {
	err := m.load()
	if err == nil {
		*last = loadFailure{}
		return
	}
	if reloadRequested || err.Error() != last.cause {
		m.metrics.loadFailed()
		m.opts.Log.Error("model not loaded", slog.String("still_serving", m.current.id), m.opts.errorAttr(err))
	}
	*last = loadFailure{id: id, cause: err.Error()}
}
