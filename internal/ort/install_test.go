package ort

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// mockNPM puts first on PATH an npm that packs a small package, in which each
// file holds its own name, and then runs the shell command after. It returns
// the package's digest.
func mockNPM(t *testing.T, after string) string {
	t.Helper()
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	members := tar.NewWriter(zipped)
	for _, name := range []string{
		"linux/arm64/libonnxruntime.so.1", "linux/x64/libonnxruntime.so.1", "darwin/arm64/libonnxruntime.1.dylib",
	} {
		_ = members.WriteHeader(&tar.Header{Name: "package/bin/napi-v6/" + name, Size: int64(len(name))})
		_, _ = members.Write([]byte(name)) // Close reports any error
	}
	folder := t.TempDir()
	script := `#!/bin/sh
case "$*" in "pack "*" onnxruntime-node@` + PinnedVersion + `") ;; *) exit 9 ;; esac
cp "$0.tgz" onnxruntime-node-` + PinnedVersion + ".tgz\n" + after + "\n"
	if err := errors.Join(members.Close(), zipped.Close(),
		os.WriteFile(filepath.Join(folder, "npm.tgz"), archive.Bytes(), 0o644),
		os.WriteFile(filepath.Join(folder, "npm"), []byte(script), 0o755)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
	return integrity(archive.Bytes())
}

func TestIntegrity(t *testing.T) {
	// printf abc | openssl dgst -sha512 -binary | base64
	const want = "sha512-3a81oZNherrMQXNJriBBMRLm+k6JqX6iCp7u5ktV05ohkpkqJ0/BqDa6PCOj/uu9RU1EI2Q86A4qmslPpUyknw=="
	if got := integrity([]byte("abc")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestInstallOnEachPlatform(t *testing.T) {
	digest := mockNPM(t, "")
	for platform, want := range map[string]string{
		"linux/amd64": "linux/x64/", "linux/arm64": "linux/arm64/", "darwin/arm64": "darwin/arm64/",
	} {
		folder := filepath.Join(t.TempDir(), "new")
		path, err := install(t.Context(), folder, platform, digest)
		if err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(path)
		left, _ := os.ReadDir(folder)
		goos, _, _ := strings.Cut(platform, "/")
		findable, _ := filepath.Match(libraryPattern(goos), filepath.Base(path))
		if !strings.HasPrefix(string(content), want) || len(left) != 1 || !findable {
			t.Errorf("%s: %s holds %q, beside %v", platform, path, content, left)
		}
	}
}

func TestFailedInstallChangesNothing(t *testing.T) {
	for _, c := range []struct{ platform, after, want string }{
		{"linux/amd64", "echo more >> onnxruntime-node-" + PinnedVersion + ".tgz", "checksum"},
		{"linux/amd64", "echo npm error offline >&2; exit 1", "npm error offline"},
		{"linux/amd64", "rm ./*.tgz", "no such file"},
		{"darwin/amd64", "", "no library for darwin/amd64"},
	} {
		folder := t.TempDir()
		path, err := install(t.Context(), folder, "linux/amd64", mockNPM(t, ""))
		if err != nil {
			t.Fatal(err)
		}
		before, _ := os.Stat(path)
		if _, err = install(t.Context(), folder, c.platform, mockNPM(t, c.after)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
		after, _ := os.Stat(path)
		if left, _ := os.ReadDir(folder); len(left) != 1 || !os.SameFile(before, after) {
			t.Errorf("after %q the folder holds %v", c.want, left)
		}
	}
}

func TestInstallTakesOnlyThePinnedPackage(t *testing.T) {
	mockNPM(t, "")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	if _, err := Install(t.Context()); err == nil || !strings.Contains(err.Error(), "pip install 'onnxruntime>=1.24'") {
		t.Errorf("got %v, want advice on what to install", err)
	}
	if path, err := FindPinned(); !errors.Is(err, ErrNotFound) {
		t.Errorf("found %q, %v after a failed install", path, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Install(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
