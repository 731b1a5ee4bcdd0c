package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// server is a `seer serve` with its default settings. Its folder is a link, so
// that no model is changed by a swap.
type server struct {
	process            *exec.Cmd
	scratch, link, url string
}

func startServer(binary, first string) (*server, error) {
	scratch, err := os.MkdirTemp("", "seer-load-")
	if err != nil {
		return nil, err
	}
	s := &server{scratch: scratch, link: filepath.Join(scratch, "model")}
	if err := s.start(binary, first); err != nil {
		return nil, fmt.Errorf("starting %s, whose log is in %s: %w", binary, scratch, err)
	}
	return s, nil
}

func (s *server) start(binary, first string) error {
	if err := errors.Join(s.use(first), os.Unsetenv("SEER_TOKEN")); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(s.scratch, "log.jsonl"))
	if err != nil {
		return err
	}
	defer log.Close()
	s.process = exec.Command(binary, "serve", "--model", s.link, "--listen", "127.0.0.1:0")
	s.process.Stderr = log
	stdout, err := s.process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := s.process.Start(); err != nil {
		return err
	}
	if _, err := fmt.Fscanln(stdout, &s.url); err != nil {
		return errors.Join(err, s.process.Process.Kill(), s.process.Wait())
	}
	return nil
}

// use makes the server's folder hold the model in dir.
func (s *server) use(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	return renameio.Symlink(dir, s.link)
}

// stop fails unless the server ends with status 0.
func (s *server) stop() error {
	if err := errors.Join(s.process.Process.Signal(syscall.SIGTERM), s.process.Wait()); err != nil {
		return fmt.Errorf("stopping the server, whose log is in %s: %w", s.scratch, err)
	}
	return os.RemoveAll(s.scratch)
}

// metrics returns the first value of each of the server's counters and gauges.
func (s *server) metrics() (map[string]float64, error) {
	response, err := http.Get(s.url + "/metrics")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	values := map[string]float64{}
	for name, family := range families {
		values[name] = family.Metric[0].GetCounter().GetValue() + family.Metric[0].GetGauge().GetValue()
	}
	return values, err
}
