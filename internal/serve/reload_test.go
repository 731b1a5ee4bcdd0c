package serve

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/sample"
)

func (r *running) modelID() string {
	r.t.Helper()
	return r.expect(http.StatusOK, "/v1/explain", sampleRequest).header.Get(modelHeader)
}

func TestNoRequestFailsWhileModelsAreSwapped(t *testing.T) {
	r := start(t, Options{Poll: time.Millisecond})
	first := r.modelID()
	var done atomic.Bool
	var clients sync.WaitGroup
	defer clients.Wait()
	defer done.Store(true)
	// They are few enough never to wait for a turn.
	for _, path := range []string{"/v1/explain", "/v1/batch", "/v1/complete", "/v1/aspects"} {
		clients.Go(func() {
			for !done.Load() {
				if got := r.example(path); got.status != http.StatusOK {
					t.Errorf("%s got %+v", path, got)
					return
				}
				time.Sleep(time.Millisecond) // training needs some of the processor
			}
		})
	}
	must(t, fit(r.dir, 2))
	until(t, "the retrained model", func() bool { return r.modelID() != first })
	review := corpus.Options{Stdin: strings.NewReader("user,item,text\nnewcomer," + sample.Item + ",The whistle is great.\n")}
	_, err := seer.Update(t.Context(), r.dir, []string{"-"}, seer.UpdateOptions{Input: review})
	must(t, err)
	r.untilLogged("model loaded", 3)
	contains(t, r.expect(http.StatusOK, "/v1/aspects", "").body, "whistle")
	_, err = seer.Forget(t.Context(), r.dir, seer.ForgetOptions{User: sample.Commuter})
	must(t, err)
	r.untilLogged("model loaded", 4)
	for loads := 5; loads < 10; loads++ {
		r.Reload()
		r.untilLogged("model loaded", loads)
		r.untilLogged("model closed", loads-1)
	}
	if text := r.expect(http.StatusOK, "/metrics", "").body; strings.Contains(text, first) {
		t.Error("the metrics still have a label for the first model")
	}
}

func TestAnOldModelIsClosedOnceIdle(t *testing.T) {
	r := start(t, Options{})
	old := r.models[""].acquire()
	r.Reload()
	r.untilLogged("model loaded", 2)
	r.modelID()
	_, err := old.Explain(t.Context(), seer.Request{User: sample.Hiker, Item: sample.Item})
	if err != nil || strings.Contains(r.log.String(), "model closed") {
		t.Errorf("the old model was closed while in use: %v", err)
	}
	old.release()
	r.untilLogged("model closed", 1)
}

// flip changes the last byte of the file that matches a pattern, and returns its path.
func flip(t *testing.T, pattern string) string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	must(t, err)
	data, err := os.ReadFile(paths[0])
	must(t, err)
	data[len(data)-1] ^= 1
	must(t, os.WriteFile(paths[0], data, 0o666))
	return paths[0]
}

func TestADamagedModelIsNotUsed(t *testing.T) {
	next := filepath.Join(t.TempDir(), "next")
	must(t, fit(next, 2))
	for _, pattern := range []string{"manifest.json", "network-*", "sentences-*"} {
		r := start(t, Options{Poll: time.Millisecond})
		first, arriving := r.modelID(), filepath.Join(t.TempDir(), "arriving")
		must(t, os.CopyFS(arriving, os.DirFS(next)))
		name := filepath.Base(flip(t, filepath.Join(arriving, pattern)))
		if _, err := Open(only(arriving), Options{Address: "127.0.0.1:0"}); !errors.Is(err, bundle.ErrDamaged) {
			t.Fatalf("starting with a damaged %s: %v", name, err)
		}
		must(t, errors.Join(os.RemoveAll(r.dir), os.Rename(arriving, r.dir)))
		until(t, "the damage to be logged", func() bool { return strings.Contains(r.log.String(), name+": the file is damaged") })
		if id := r.modelID(); id != first {
			t.Errorf("with a damaged %s, the model is %s and was %s", name, id, first)
		}
		contains(t, r.expect(http.StatusOK, "/metrics", "").body, "seer_model_stale 1")

		flip(t, filepath.Join(r.dir, name))
		r.untilLogged("model loaded", 2)
		if r.modelID() == first {
			t.Errorf("the model with a mended %s is not used", name)
		}
		contains(t, r.expect(http.StatusOK, "/metrics", "").body, "seer_model_stale 0")
	}
}
