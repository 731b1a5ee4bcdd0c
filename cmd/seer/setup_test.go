package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/ort"
)

func TestSetupSaysWhatIsInUse(t *testing.T) {
	library := decode[setupResult](t, succeed(t, "setup", "--encoder", "none", "--json").stdout)
	if _, err := os.Stat(library.Path); err != nil || !strings.HasPrefix(library.Version, "1.") {
		t.Errorf("setup gave %+v: %v", library, err)
	}
	text := succeed(t, "setup", "--encoder", "none", "--onnxruntime", filepath.Dir(library.Path)).stdout
	if !strings.Contains(text, library.Path) || !strings.Contains(text, library.Version) {
		t.Errorf("setup said %q, want %+v in it", text, library)
	}
}

func TestSetupRefusals(t *testing.T) {
	empty := t.TempDir()
	for _, variable := range []string{"PATH", "HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(variable, empty)
	}
	refuse(t, exitFailed, []string{"setup", "--onnxruntime", empty}, "--onnxruntime", empty)
	refuse(t, exitFailed, []string{"setup", "--pinned"}, `"npm"`, "pip install 'onnxruntime>=1.24'", ort.Variable)
	refuse(t, exitUsage, []string{"setup", "--pinned", "--onnxruntime", empty}, "together")
}

func TestVersion(t *testing.T) {
	if got := succeed(t, "--version").stdout; len(strings.Fields(got)) != 3 || !strings.HasPrefix(got, "seer version ") {
		t.Errorf("--version said %q", got)
	}
}
