// Package cache keeps what is costly to work out: in memory for the requests of one process, and on disk for the next process.
// A result is used only if it is whole, and came from the same inputs and the same build. Losing one costs only time.
package cache

import (
	"context"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"
)

// Key names a result. A result for other inputs replaces the one that has the name.
type Key struct {
	// Name must be fit for a file, if the result is saved.
	Name string
	// Inputs is all that the result is worked out from.
	Inputs []string
}

// KeyOf returns the key with a name and some inputs.
func KeyOf(name string, inputs ...string) Key { return Key{Name: name, Inputs: inputs} }

// Cache holds results by key. It is safe to share, and so nobody may change a result.
type Cache struct {
	// dir is "" for a cache that is only in memory.
	dir     string
	memory  *lru.Cache[string, remembered]
	working singleflight.Group
}

type remembered struct {
	inputs []string
	result any
}

// InMemory returns a cache that saves nothing, and remembers some number of results.
func InMemory(capacity int) *Cache {
	memory, _ := lru.New[string, remembered](max(capacity, 1)) // only a capacity below 1 fails
	return &Cache{memory: memory}
}

// Get returns the result that is in memory or on disk, or else works it out and keeps it in both.
func Get[T any](ctx context.Context, c *Cache, key Key, work func() (T, error)) (T, error) {
	return Remember(ctx, c, key, func() (T, error) {
		if result, ok := Load[T](c, key); ok {
			return result, nil
		}
		result, err := work()
		if err == nil {
			Save(c, key, result)
		}
		return result, err
	})
}

// Remember returns the result that is in memory, or else works it out and keeps it there. A failure is not kept.
func Remember[T any](ctx context.Context, c *Cache, key Key, work func() (T, error)) (result T, err error) {
	if result, ok := recall[T](c, key); ok {
		return result, nil
	}
	unlock, err := c.Lock(ctx, key.Name)
	if err != nil {
		return result, err
	}
	defer unlock()
	if result, ok := recall[T](c, key); ok {
		return result, nil
	}
	if result, err = work(); err == nil {
		c.memory.Add(key.Name, remembered{key.Inputs, result})
	}
	return result, err
}

func recall[T any](c *Cache, key Key) (T, bool) {
	kept, _ := c.memory.Get(key.Name)
	result, ok := kept.result.(T)
	return result, ok && slices.Equal(kept.inputs, key.Inputs)
}

// Lock waits until no other request is working out the result with a name, or until ctx is done.
// The work is not handed to singleflight: it stays with its request, so that cancelling that one stops its git, and fails no other.
func (c *Cache) Lock(ctx context.Context, name string) (unlock func(), err error) {
	granted, released := make(chan struct{}), make(chan struct{})
	hold := func() (any, error) {
		close(granted)
		<-released
		return nil, nil
	}
	for {
		select {
		case <-c.working.DoChan(name, hold): // another request held it
		case <-granted:
			return func() { close(released) }, nil
		case <-ctx.Done():
			close(released)
			return nil, ctx.Err()
		}
	}
}
