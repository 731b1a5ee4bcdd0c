package main

import (
	"fmt"
	"slices"
	"time"
)

const megabyte = 1e6

// report prints a table: a row for each interval, and one for the whole run.
type report struct {
	server      *server
	began, last time.Time
	all         outcomes
}

func newReport(server *server, began time.Time) *report {
	fmt.Println("   until  answered  requests/s   p50 ms   p99 ms   max ms  failed    shed  resident MB  goroutines  files  swaps")
	return &report{server: server, began: began, last: began}
}

func (r *report) interval(recent outcomes) error {
	r.all.add(recent)
	took := time.Since(r.last)
	r.last = r.last.Add(took)
	return r.row(r.last.Sub(r.began).Round(time.Second).String(), recent, took)
}

func (r *report) finish(recent outcomes) error {
	r.all.add(recent)
	if err := r.row("all", r.all, time.Since(r.began)); err != nil {
		return err
	}
	if r.all.failed > 0 {
		return fmt.Errorf("%d requests failed; the first: %w", r.all.failed, r.all.first)
	}
	return nil
}

func (r *report) row(name string, o outcomes, took time.Duration) error {
	metrics, err := r.server.metrics()
	if err != nil {
		return err
	}
	slices.Sort(o.times)
	// percentile is in milliseconds, by the nearest rank.
	percentile := func(p int) float64 {
		if len(o.times) == 0 {
			return 0
		}
		return float64(o.times[(len(o.times)*p+99)/100-1]) / float64(time.Millisecond)
	}
	fmt.Printf("%8s %9d %11.0f %8.2f %8.2f %8.1f %7d %7d %12.0f %11.0f %6.0f %6.0f\n",
		name, len(o.times), float64(len(o.times))/took.Seconds(), percentile(50), percentile(99), percentile(100), o.failed, o.shed,
		metrics["process_resident_memory_bytes"]/megabyte, metrics["go_goroutines"], metrics["process_open_fds"], metrics["seer_model_loads_total"]-1)
	return nil
}
