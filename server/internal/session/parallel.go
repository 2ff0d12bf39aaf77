package session

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel maps items on every core. Reading Markdown is half the cost of a check whose evidence is cached.
func inParallel[T, R any](items []T, convert func(T) R) []R {
	results := make([]R, len(items))
	var workers sync.WaitGroup
	var next atomic.Int64
	var panicked atomic.Pointer[any]
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			defer func() {
				if recovered := recover(); recovered != nil {
					panicked.Store(&recovered)
				}
			}()
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = convert(items[i])
			}
		})
	}
	workers.Wait()
	if recovered := panicked.Load(); recovered != nil {
		panic(*recovered) // in the caller's goroutine, where a door can survive it
	}
	return results
}
