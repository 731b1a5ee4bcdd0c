package serve

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"reflect"
	"runtime/debug"
	"sync"
	"time"

	"github.com/seer-toolkit/seer/internal/serve/page"
)

// A route is one path that the server answers. The same list makes the router
// and the OpenAPI document.
type route struct {
	method, path string
	// summary is "" for a route that the document leaves out.
	summary string
	// public routes reveal nothing about the model, and need no token.
	public bool
	// quiet routes are polled or fetched automatically, so their successes are logged at debug level.
	quiet bool
	action
}

// An action answers a request, unless it returns an error.
type action struct {
	serve func(http.ResponseWriter, *http.Request) error
	// request is the type of the body, or for a GET of the query. It is nil unless a model answers,
	// and answer is nil if it is not JSON.
	request, answer reflect.Type
}

const (
	get  = http.MethodGet
	post = http.MethodPost
	// otherRoute is the label of every path that is no route.
	otherRoute = "other"
)

func (s *Server) routes() (routes []route) {
	document := sync.OnceValue(func() any { return openAPIDocument(routes, s.opts.Token != "") })
	routes = []route{
		{method: post, path: "/v1/explain", summary: "Explain an item to a user", action: withModel(s, single, s.explain)},
		{method: post, path: "/v1/batch", summary: "Answer many explain requests, each with an explanation or an error", action: withModelJSON[batchRequest, batchAnswer](s, bulk, s.batch)},
		{method: post, path: "/v1/recommend", summary: "List the best items for a user, each with its explanation", action: withModel(s, bulk, s.recommend)},
		{method: post, path: "/v1/complete", summary: "Rank the opinions that could fill a sentence's blank, written []", action: withModel(s, single, complete)},
		{method: get, path: "/v1/aspects", summary: "Get the aspect tree, with the counts of the category or of one item", action: withModel(s, single, aspects)},
		{method: get, path: "/v1/items", summary: "List the items, or search their titles and ids", action: withModel(s, single, listItems)},
		{method: get, path: "/v1/users", summary: "List the users' ids, if the server allows reviewers' ids", action: withModel(s, single, s.listUsers)},
		{method: get, path: "/v1/model", summary: "Describe the model in use", action: withModel(s, single, s.describeModel)},
		{method: get, path: "/v1/models", summary: "List the models' names", action: action{serve: s.listModels, answer: reflect.TypeFor[modelsAnswer]()}},
		{method: get, path: "/healthz", summary: "Check that the server is alive", public: true, quiet: true, action: healthCheck(func() bool { return true })},
		{method: get, path: "/readyz", summary: "Check that the server is not draining", public: true, quiet: true, action: healthCheck(func() bool { return !s.draining.Load() })},
		{method: get, path: "/metrics", summary: "Get the metrics, in Prometheus's format", quiet: true, action: handlerAction(s.metrics.handler)},
		{method: get, path: "/openapi.json", public: true, action: action{serve: func(w http.ResponseWriter, _ *http.Request) error {
			return writeJSON(w, http.StatusOK, document())
		}}},
	}
	for _, path := range page.Paths() {
		routes = append(routes, route{method: get, path: path, public: true, quiet: true, action: handlerAction(page.Handler())})
	}
	return routes
}

func handlerAction(handler http.Handler) action {
	return action{serve: func(w http.ResponseWriter, r *http.Request) error {
		handler.ServeHTTP(w, r)
		return nil
	}}
}

// health is the answer to a health or readiness check that passes.
type health struct {
	Status string `json:"status"`
}

func healthCheck(passes func() bool) action {
	return action{answer: reflect.TypeFor[health](), serve: func(w http.ResponseWriter, _ *http.Request) error {
		if !passes() {
			return errStopping
		}
		return writeJSON(w, http.StatusOK, health{"ok"})
	}}
}

// handler answers, counts and logs every request. The log has nothing that the
// client wrote, since any of it may be a user's id.
func (s *Server) handler() http.Handler {
	byPath := map[string]route{}
	for _, r := range s.routes() {
		byPath[r.path] = r
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began, level := time.Now(), slog.LevelInfo
		route, known := byPath[r.URL.Path]
		if !known {
			route.path = otherRoute
		}
		setSecurityHeaders(w.Header())
		if s.draining.Load() {
			w.Header().Set("Connection", "close")
		}
		status, details := http.StatusOK, make([]slog.Attr, 0, 5)
		if err := s.answer(w, r, route); err != nil {
			f := toHTTPError(err)
			if status = f.status; status == http.StatusInternalServerError {
				level, details = slog.LevelError, append(details, s.opts.errorAttr(err))
			}
			f.write(w)
		} else if route.quiet {
			level = slog.LevelDebug
		}
		took := time.Since(began)
		s.metrics.answered(route.path, status, took)
		details = append(details, slog.String("route", route.path), slog.Int("status", status), slog.Float64("ms", float64(took.Microseconds())/1000))
		if id := w.Header().Get(modelHeader); id != "" {
			details = append(details, slog.String("model", id))
		}
		s.opts.Log.LogAttrs(r.Context(), level, "request", details...)
	})
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request, route route) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	if err := s.authorise(r, route.public); err != nil {
		return err
	}
	if route.serve == nil {
		return &httpError{http.StatusNotFound, "no such path; /openapi.json lists them"}
	}
	if r.Method != route.method && (r.Method != http.MethodHead || route.method != get) {
		w.Header().Set("Allow", route.method)
		return &httpError{http.StatusMethodNotAllowed, route.path + " takes " + route.method}
	}
	return route.serve(w, r)
}

// modelHeader names the model that an answer came from.
const modelHeader = "Seer-Model"

// withModel makes an action of a function of the model, within the server's limits.
func withModel[Request, Answer any](s *Server, pool workerPool, answer func(context.Context, *model, *Request) (*Answer, error)) action {
	return withModelJSON[Request, Answer](s, pool, func(ctx context.Context, m *model, request *Request) ([]byte, error) {
		result, err := answer(ctx, m, request)
		if err != nil {
			return nil, err
		}
		return encode(result)
	})
}

// withModelJSON is withModel for a function that encodes its Answer itself. While
// a client sends or reads, it is not in the queue and holds no model.
func withModelJSON[Request, Answer any](s *Server, pool workerPool, answer func(context.Context, *model, *Request) ([]byte, error)) action {
	work := func(w http.ResponseWriter, r *http.Request, body []byte) ([]byte, error) {
		if err := s.queue.acquire(r.Context(), pool); err != nil {
			return nil, err
		}
		defer s.queue.release(pool)
		folder, err := s.models.choose(r)
		if err != nil {
			return nil, err
		}
		request, err := decodeRequest[Request](r, body)
		if err != nil {
			return nil, err
		}
		m := folder.acquire()
		if m == nil {
			return nil, errStopping
		}
		defer m.release()
		w.Header().Set(modelHeader, m.id)
		// The timeout cancels the context. A deadline would only end the solver's search,
		// and the request would go on with the best selection so far.
		ctx, cancel := context.WithCancelCause(r.Context())
		defer cancel(nil)
		defer time.AfterFunc(s.opts.Timeout, func() { cancel(errTimeout) }).Stop()
		result, err := answer(ctx, m, request)
		return result, withCause(ctx, err)
	}
	return action{request: reflect.TypeFor[Request](), answer: reflect.TypeFor[Answer](), serve: func(w http.ResponseWriter, r *http.Request) error {
		body, err := s.transfers.receive(w, r)
		if err != nil {
			return err
		}
		result, err := work(w, r, body)
		if err == nil {
			s.transfers.send(w, result)
		}
		return err
	}}
}
