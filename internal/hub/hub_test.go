package hub

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/seer-toolkit/seer/internal/bert/berttest"
	"github.com/seer-toolkit/seer/internal/ort"
)

// serve gives the test an empty cache, which it returns, and a hub that has a tiny
// model under every name. A request goes to intercept first, until that returns false.
func serve(t *testing.T, intercept func(w http.ResponseWriter, r *http.Request) bool) string {
	t.Helper()
	if _, err := ort.Load(""); err != nil { // while the real cache is in reach
		t.Fatal(err)
	}
	model := berttest.Folder(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept == nil || !intercept(w, r) {
			_, file, _ := strings.Cut(r.URL.Path, "/resolve/")
			_, file, _ = strings.Cut(file, "/")
			http.ServeFile(w, r, filepath.Join(model, file))
		}
	}))
	t.Cleanup(server.Close)
	cache := t.TempDir()
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	t.Setenv("HOME", cache)
	t.Setenv("XDG_CACHE_HOME", cache)
	return cache
}

func TestFullName(t *testing.T) {
	for choice, want := range map[string]string{
		"auto": Default, "": Default, "all-MiniLM-L6-v2": Default, "intfloat/e5-small-v2": "intfloat/e5-small-v2",
		"none": "", ".": "", "../model": "", "a/..": "", "/no/such": "", "a/b/c": "", "a?b": "",
	} {
		if got := FullName(choice); got != want {
			t.Errorf("FullName(%q) = %q, want %q", choice, got, want)
		}
	}
}

func TestLoadWithNothingInstalled(t *testing.T) {
	serve(t, func(_ http.ResponseWriter, r *http.Request) bool {
		t.Errorf("Load asked the hub for %s", r.URL)
		return true
	})
	for _, choice := range []string{Auto, "", None} {
		if e, err := Load(choice); e != nil || err != nil {
			t.Errorf("Load(%q) = %v, %v", choice, e, err)
		}
	}
	if _, err := Load(Default); !errors.Is(err, ErrNotInstalled) || !strings.Contains(err.Error(), "seer setup --encoder "+Default) {
		t.Errorf("a missing encoder gave %v", err)
	}
}

func TestInstallThenLoadThenDamage(t *testing.T) {
	serve(t, nil)
	installed, err := Install(t.Context(), "shop/tiny")
	if err != nil {
		t.Fatal(err)
	}
	for _, choice := range []string{"shop/tiny", installed.Path} {
		if e, err := Load(choice); err != nil || e.Checksum != installed.Checksum {
			t.Fatalf("Load(%q): %v", choice, err)
		}
	}
	weights := installed.Checkpoint["model.safetensors"]
	weights[len(weights)-4] ^= 1
	if err := os.WriteFile(filepath.Join(installed.Path, "model.safetensors"), weights, 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := Load("shop/tiny"); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("a changed bit gave %v", err)
	}

	// Another model in the default's place is damage, and no reason to fall back on the rules.
	folder, _ := cacheFolder(Default)
	if err := os.CopyFS(folder, os.DirFS(berttest.Folder(t))); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(Auto); err == nil || !strings.Contains(err.Error(), defaultChecksum) {
		t.Errorf("a wrong default gave %v", err)
	}
}

func TestLoadFindsAnEncoderBesideTheBinary(t *testing.T) {
	serve(t, nil)
	binary, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	encoders := filepath.Join(filepath.Dir(binary), "encoders")
	if err := os.Mkdir(encoders, 0o755); err != nil {
		t.Skipf("needs to make a folder beside the test: %v", err)
	}
	defer os.RemoveAll(encoders)
	if err := os.CopyFS(filepath.Join(encoders, "shop/tiny"), os.DirFS(berttest.Folder(t))); err != nil {
		t.Fatal(err)
	}
	if e, err := Load("shop/tiny"); err != nil || e.Name != "shop/tiny" {
		t.Errorf("Load gave %v", err)
	}
}

func TestAFailedInstallLeavesNothing(t *testing.T) {
	defer func(connect, stall time.Duration) { connectTimeout, stallTimeout = connect, stall }(connectTimeout, stallTimeout)
	text := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(body)) }
	}
	half := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "8")
		text("half")(w, r)
	}
	for _, c := range []struct {
		want, name, file string
		answer           http.HandlerFunc
	}{
		{"checksum", Default, "", nil},
		{"403", "a/b", "config.json", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }},
		{"does not exist", "a/b", "tokenizer.json", http.NotFound},
		{`"mpnet"`, "a/b", "config.json", text(`{"model_type": "mpnet"}`)},
		{"damaged", "a/b", "model.safetensors", text("<html>Sign in</html>")},
		{"unexpected EOF", "a/b", "model.safetensors", half},
		{"no answer", "a/b", "config.json", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }},
		{"no answer", "a/b", "model.safetensors", func(w http.ResponseWriter, r *http.Request) {
			half(w, r)
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}},
	} {
		t.Run(c.want, func(t *testing.T) {
			if c.want == "no answer" {
				connectTimeout, stallTimeout = 200*time.Millisecond, 200*time.Millisecond
			}
			cache := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
				if path.Base(r.URL.Path) == c.file {
					c.answer(w, r)
				}
				return path.Base(r.URL.Path) == c.file
			})
			if _, err := Install(t.Context(), c.name); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("Install gave %v", err)
			}
			if left, _ := os.ReadDir(cache); len(left) > 0 {
				t.Errorf("the cache has %v", left)
			}
		})
	}
}
