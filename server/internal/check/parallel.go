package check

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// inParallel maps items on every core. Reading Markdown is half the cost of a check whose evidence is cached.
func inParallel[T, R any](items []T, convert func(T) R) []R {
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
