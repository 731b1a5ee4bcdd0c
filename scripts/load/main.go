// Command load measures `seer serve` under load. It starts the server itself, on
// a loopback port, and sends requests nowhere else.
//
//	go run ./scripts/load [flags] MODEL [MODEL...]
//
// Each request explains a random item to a random user, and every other one
// states its demand. With several models the server's folder changes to the next
// at intervals, so they must have the same items. A line is printed for each
// interval and for the whole run. The exit status is 1 if any request failed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// Bounds on a run.
const (
	maxDuration    = time.Hour
	maxConnections = 2048
)

type settings struct {
	binary                string
	models                []string
	duration, swap, every time.Duration
	connections, rate     int
	requests              int64
}

func main() {
	var s settings
	flag.StringVar(&s.binary, "seer", "bin/seer", "the `binary` to run")
	flag.DurationVar(&s.duration, "duration", 10*time.Second, "how long to send requests, at most "+maxDuration.String())
	flag.Int64Var(&s.requests, "requests", 100_000_000, "the most requests to send")
	flag.IntVar(&s.connections, "connections", 4, "the connections, each of which awaits its answer before it asks again")
	flag.IntVar(&s.rate, "rate", 0, "the requests a second, each timed from when it was due (default: as many as are answered)")
	flag.DurationVar(&s.swap, "swap", 30*time.Second, "the time between changes of model, if there are several")
	flag.DurationVar(&s.every, "every", 2*time.Second, "the time between lines of the report")
	flag.Parse()
	s.models = flag.Args()
	if len(s.models) == 0 || min(s.duration, s.swap, s.every) <= 0 || s.duration > maxDuration ||
		s.connections < 1 || s.connections > maxConnections || s.rate < 0 || s.requests < 1 {
		fmt.Fprintf(os.Stderr, "usage: load [flags] MODEL [MODEL...], with numbers above 0 and at most %d connections\n", maxConnections)
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := run(&s); err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

func run(s *settings) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	questions, err := readQuestions(s.models[0])
	if err != nil {
		return err
	}
	server, err := startServer(s.binary, s.models[0])
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.stop()) }()

	ctx, cancel := context.WithTimeout(ctx, s.duration)
	var clients sync.WaitGroup
	defer clients.Wait()
	defer cancel()
	t := &traffic{settings: s, url: server.url + "/v1/explain", questions: questions, began: time.Now()}
	for seed := range s.connections {
		clients.Go(func() {
			t.send(ctx, uint64(seed))
			cancel()
		})
	}
	r := newReport(server, t.began)
	lines, swaps := time.Tick(s.every), time.Tick(s.swap)
	for next := 1; err == nil; {
		select {
		case <-lines:
			err = r.interval(t.take())
		case <-swaps:
			err = server.use(s.models[next%len(s.models)])
			next++
		case <-ctx.Done():
			clients.Wait()
			return r.finish(t.take())
		}
	}
	return err
}
