// Package parallel spreads the reading of many texts over the cores.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// Map converts items on every core, and keeps their order.
func Map[T, R any](items []T, convert func(T) R) []R {
	results := make([]R, len(items))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, item := range items {
		workers.Go(caught(func() { results[i] = convert(item) }))
	}
	wait(&workers)
	return results
}

// Start begins some work beside the caller's, and returns a function that waits for its end.
func Start(work func()) (finish func()) {
	var worker errgroup.Group
	worker.Go(caught(work))
	return func() { wait(&worker) }
}

func caught(work func()) func() error {
	return func() (err error) {
		defer func() {
			if recovered := recover(); recovered != nil {
				err = fmt.Errorf("%v\n%s", recovered, debug.Stack())
			}
		}()
		work()
		return nil
	}
}

func wait(workers *errgroup.Group) {
	if err := workers.Wait(); err != nil {
		panic(err) // in the caller's goroutine, where a door can log it and go on
	}
}
