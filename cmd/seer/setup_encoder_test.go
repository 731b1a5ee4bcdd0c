package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/bert/berttest"
	"github.com/seer-toolkit/seer/internal/ort"
)

// mockHub gives the test an empty cache, and a hub that has the one model "shop/tiny".
func mockHub(t *testing.T) *httptest.Server {
	if _, err := ort.Load(""); err != nil { // while the real cache is in reach
		t.Fatal(err)
	}
	server := httptest.NewServer(http.StripPrefix("/shop/tiny/resolve/main/", http.FileServer(http.Dir(berttest.Folder(t)))))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return server
}

func TestSetupInstallsAndMendsANamedEncoder(t *testing.T) {
	server := mockHub(t)
	encoder := decode[setupResult](t, succeed(t, "setup", "--encoder", "shop/tiny", "--json").stdout).Encoder
	if err := os.Truncate(encoder.Path+"/model.safetensors", 100); err != nil {
		t.Fatal(err)
	}
	if got := succeed(t, "setup", "--encoder", "shop/tiny"); !strings.Contains(got.stderr, "damaged") {
		t.Errorf("setup said %q of a damaged encoder", got.stderr)
	}
	server.Close()
	if got := succeed(t, "setup", "--encoder", "shop/tiny"); got.stderr != "" || !strings.Contains(got.stdout, "encoder shop/tiny is ready: "+encoder.Path) {
		t.Errorf("setup said %+v of an installed encoder", got)
	}
}

func TestSetupWithoutTheHub(t *testing.T) {
	mockHub(t).Close()
	got := succeed(t, "setup", "--json")
	if decode[setupResult](t, got.stdout).Encoder != nil || !strings.Contains(got.stderr, "cannot install") || !strings.Contains(got.stderr, "rules") {
		t.Errorf("setup said %+v", got)
	}
	refuse(t, exitFailed, []string{"setup", "--encoder", "shop/tiny"}, "cannot install the encoder shop/tiny")
	refuse(t, exitFailed, []string{"setup", "--encoder", t.TempDir()}, "config.json")
}
