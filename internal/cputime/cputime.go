// Package cputime is the clock of the benchmarks that must not count other processes' work.
package cputime

import (
	"syscall"
	"time"
)

// Spent returns the CPU time that this process has used, on all its threads.
func Spent() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for wrong arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
