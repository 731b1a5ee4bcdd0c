package hub

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/seer-toolkit/seer/internal/bert"
)

// How long the hub may be silent: before its first answer, which tells whether it
// can be reached at all, and later, when a mirror may be fetching the file itself.
var (
	connectTimeout = 8 * time.Second
	stallTimeout   = 2 * time.Minute
)

// Install downloads the encoder of a FullName into the user's cache, from $HF_ENDPOINT
// or else the hub, through the proxy that the environment names. The folder appears
// whole or not at all, and only if the encoder opens; the default must also have its
// pinned checksum. ort.Load must have succeeded.
func Install(ctx context.Context, name string) (*Encoder, error) {
	folder, err := cacheFolder(name)
	if err != nil {
		return nil, err
	}
	revision := "main"
	if name == Default {
		revision = defaultRevision
	}
	endpoint := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	timeout := connectTimeout
	checkpoint, err := bert.Collect(func(file string) ([]byte, error) {
		defer func() { timeout = stallTimeout }()
		return download(ctx, endpoint+"/"+name+"/resolve/"+revision+"/"+file, timeout)
	})
	if err != nil {
		return nil, err
	}
	e := &Encoder{Name: name, Path: folder, Checksum: checkpoint.Checksum(), Checkpoint: checkpoint}
	if name == Default && e.Checksum != defaultChecksum {
		return nil, fmt.Errorf("the download has the checksum %s, not %s", e.Checksum, defaultChecksum)
	}
	if err := e.Check(); err != nil {
		return nil, err
	}
	if err := e.save(); err != nil {
		return nil, err
	}
	return e, nil
}

// download returns the file at an address, unless nothing arrives for the length of timeout.
func download(ctx context.Context, address string, timeout time.Duration) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(timeout, func() { cancel(fmt.Errorf("no answer for %v", timeout)) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	address = request.URL.Redacted()
	if response.StatusCode == http.StatusNotFound {
		return nil, fmt.Errorf("%s: %w", address, fs.ErrNotExist)
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", address, response.Status)
	}
	var file bytes.Buffer
	for {
		watchdog.Reset(timeout)
		// CopyN reports a body that is cut short as io.ErrUnexpectedEOF, and a whole one as io.EOF.
		if _, err := io.CopyN(&file, response.Body, 64<<10); errors.Is(err, io.EOF) {
			return file.Bytes(), nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", address, err)
		}
	}
}

// save writes the files beside e.Path, and then moves them there.
func (e *Encoder) save() error {
	if err := os.MkdirAll(filepath.Dir(e.Path), 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(e.Path), ".download-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	write := func(name string, data []byte) error {
		path := filepath.Join(scratch, "new", name)
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), renameio.WriteFile(path, data, 0o644))
	}
	err = write(checksumFile, []byte(e.Checksum+"\n"))
	for name, data := range e.Checkpoint {
		err = cmp.Or(err, write(name, data))
	}
	if err != nil {
		return err
	}
	if err := os.Rename(e.Path, filepath.Join(scratch, "old")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(filepath.Join(scratch, "new"), e.Path); !errors.Is(err, fs.ErrExist) { // another setup got there first
		return err
	}
	return nil
}
