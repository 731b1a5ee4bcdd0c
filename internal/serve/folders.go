package serve

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// modelKey is the key of the query that names the model of a request, even of a POST.
const modelKey = "model"

// folders holds the reloader of each model folder, by its name.
type folders map[string]*reloader

func openFolders(dirs map[string]string, opts Options, metrics *metrics) (folders, error) {
	opened := folders{}
	for _, name := range slices.Sorted(maps.Keys(dirs)) {
		own := opts
		if name != "" {
			own.Log = opts.Log.With("name", name)
		}
		opened[name] = &reloader{dir: dirs[name], opts: &own, metrics: metrics.forFolder(name), reloadRequested: make(chan struct{}, 1)}
		if err := opened[name].load(); err != nil {
			opened.close()
			return nil, err
		}
	}
	return opened, nil
}

func (f folders) close() {
	for _, folder := range f {
		folder.close()
	}
}

func (f folders) names() []string { return slices.Sorted(maps.Keys(f)) }

// choose returns the folder that a request names. It needs no name where there is only one.
func (f folders) choose(r *http.Request) (*reloader, error) {
	name := r.URL.Query().Get(modelKey)
	if name == "" && len(f) == 1 {
		name = f.names()[0]
	}
	switch folder := f[name]; {
	case folder != nil:
		return folder, nil
	case name == "":
		return nil, invalidf("the server has several models, so add ?model=NAME to the path, with one of %s", strings.Join(f.names(), ", "))
	}
	return nil, &httpError{http.StatusNotFound, abridge(fmt.Sprintf("no model is named %q; GET /v1/models lists their names", name))}
}

type modelsAnswer struct {
	Names []string `json:"names" doc:"What the query's model may be. A lone model that was given no name has the empty one."`
}

func (s *Server) listModels(w http.ResponseWriter, _ *http.Request) error {
	return writeJSON(w, http.StatusOK, modelsAnswer{s.models.names()})
}
