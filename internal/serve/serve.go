// Package serve answers HTTP requests from model folders: a JSON API, and a
// page to try it on. docs/http.md describes both.
//
// A request passes the access checks (access.go), is read (transfers.go), waits
// for a worker (queue.go), and is then answered (endpoints.go) from the newest whole
// model (reload.go) of the folder that it names (folders.go).
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// The defaults of Options.
const (
	DefaultAddress    = "127.0.0.1:8080"
	DefaultTimeout    = 10 * time.Second
	DefaultMaxPending = 256
	DefaultPoll       = time.Second
)

// Limits on a connection, which keep a slow client from holding the server.
const (
	maxHeaderBytes = 16 << 10
	// transferTime is for sending a request, and again for reading its answer.
	transferTime = 10 * time.Second
	idleTime     = 2 * time.Minute
)

// Options says how to serve. The zero Options are the defaults.
type Options struct {
	// Address is the host and port to listen on. Port 0 takes any free one.
	Address string
	// Token, unless "", is the bearer token that requests must carry. Any address
	// but a loopback one needs it.
	Token string
	// ReviewerIDs lets answers and logs name other reviewers, and lists the users.
	ReviewerIDs bool
	// Timeout bounds the work on one request.
	Timeout time.Duration
	// MaxPending is how many requests may be waiting or running. More get 503.
	MaxPending int
	// Poll is how often the folder is checked for a new model.
	Poll time.Duration
	// DrainDelay is how long the server goes on taking requests, while saying
	// that it is not ready, once it is told to stop.
	DrainDelay time.Duration
	// Runtime is the onnxruntime library or its folder, or "" to look for it.
	Runtime string
	// Log may be nil.
	Log *slog.Logger
}

// Server is some open models and a socket to answer on.
type Server struct {
	opts      Options
	listener  net.Listener
	models    folders
	queue     *queue
	transfers *transfers
	metrics   *metrics
	draining  atomic.Bool
}

// ErrNeedsToken is Open's refusal of an address that other machines can reach.
var ErrNeedsToken = errors.New("is not a loopback address, so it needs a token")

// Open opens and verifies the model in each folder, and starts to listen. dirs has the
// folders by the names that requests use. A lone one may be named "". The caller must call Run.
func Open(dirs map[string]string, opts Options) (*Server, error) {
	opts.Address, opts.Log = cmp.Or(opts.Address, DefaultAddress), cmp.Or(opts.Log, slog.New(slog.DiscardHandler))
	opts.Timeout, opts.Poll = cmp.Or(opts.Timeout, DefaultTimeout), cmp.Or(opts.Poll, DefaultPoll)
	address, err := net.ResolveTCPAddr("tcp", opts.Address)
	if err != nil {
		return nil, err
	}
	if !address.IP.IsLoopback() && opts.Token == "" {
		return nil, fmt.Errorf("%s %w", opts.Address, ErrNeedsToken)
	}
	s := &Server{opts: opts, queue: newQueue(cmp.Or(opts.MaxPending, DefaultMaxPending)), transfers: &transfers{limit: maxTransferBytes}}
	s.metrics = newMetrics(s.queue)
	if s.models, err = openFolders(dirs, opts, s.metrics); err != nil {
		return nil, err
	}
	if s.listener, err = net.ListenTCP("tcp", address); err != nil {
		s.models.close()
		return nil, err
	}
	return s, nil
}

// URL returns the address of the page.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() }

// Reload tells the running server to reopen its folders, and returns without waiting.
func (s *Server) Reload() {
	for _, folder := range s.models {
		select {
		case folder.reloadRequested <- struct{}{}:
		default: // it has been asked already
		}
	}
}

// Run answers requests until ctx ends. It then finishes those under way, frees
// the models and returns nil.
func (s *Server) Run(ctx context.Context) error {
	defer s.models.close()
	var watcher sync.WaitGroup
	defer watcher.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for _, folder := range s.models {
		watcher.Go(func() { folder.watch(ctx) })
	}

	// maxRequestTime is the most time that a request can take from its first byte to its last.
	maxRequestTime := transferTime + maxWait + s.opts.Timeout + transferTime
	server := &http.Server{
		Handler: s.handler(), ErrorLog: slog.NewLogLogger(s.opts.Log.Handler(), slog.LevelError),
		MaxHeaderBytes: maxHeaderBytes, ReadTimeout: transferTime, WriteTimeout: maxRequestTime, IdleTimeout: idleTime,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	s.opts.Log.Info("listening", "url", s.URL(), "needs_token", s.opts.Token != "", "reviewer_ids", s.opts.ReviewerIDs)
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}

	s.draining.Store(true)
	s.opts.Log.Info("draining", "pending", s.queue.pending())
	time.Sleep(s.opts.DrainDelay)
	shutdown, cancel := context.WithTimeout(context.Background(), maxRequestTime)
	defer cancel()
	if err := server.Shutdown(shutdown); err != nil {
		return errors.Join(fmt.Errorf("some requests did not finish: %w", err), server.Close())
	}
	s.opts.Log.Info("stopped")
	return nil
}
