package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// Go lets garbage grow as large as the live heap before it collects, which would double the memory
// of a large training. limitGarbage allows spareHeap bytes of it, but at least minGCPercent
// of the live heap, so that collecting keeps to a steady share of the time.
const (
	spareHeap                  = 160 << 20
	minGCPercent, maxGCPercent = 20, 150
	gcCheckInterval            = 100 * time.Millisecond
)

// limitGarbage paces the garbage collector until stop is called, unless the user has set GOGC.
func limitGarbage() (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	if os.Getenv("GOGC") != "" {
		return stop
	}
	go func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		percent := uint64(maxGCPercent)
		defer debug.SetGCPercent(debug.SetGCPercent(maxGCPercent))
		for tick := time.Tick(gcCheckInterval); ctx.Err() == nil; <-tick {
			metrics.Read(live)
			if wanted := min(max(100*spareHeap/(1+live[0].Value.Uint64()), minGCPercent), maxGCPercent); wanted != percent {
				percent = wanted
				debug.SetGCPercent(int(percent))
			}
		}
	}()
	return stop
}
