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
		workers.Go(func() (err error) {
			defer func() {
				if recovered := recover(); recovered != nil {
					err = fmt.Errorf("%v\n%s", recovered, debug.Stack())
				}
			}()
			results[i] = convert(item)
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		panic(err) // in the caller's goroutine, where a door can log it and go on
	}
	return results
}
